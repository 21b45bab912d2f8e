import type { Agent, Reply, Task, TaskFile } from "../../src/index.ts";
import type { TestTeam } from "../../src/testing.ts";

export function file(name: string, text = name): TaskFile {
  return { name, mediaType: "text/plain", bytes: Buffer.from(text) };
}

export function names(files: readonly { name: string }[] = []): string[] {
  return files.map(({ name }) => name).sort();
}

/** An agent that keeps the tasks it was given. */
export function spy(reply: string | Reply | Agent): Agent & { tasks: Task[] } {
  const tasks: Task[] = [];
  const agent: Agent = async (task) => {
    tasks.push(task);
    return typeof reply === "function" ? reply(task) : reply;
  };
  return Object.assign(agent, { tasks });
}

export function lead(calls: string[], settings: object = {}): Record<string, unknown> {
  return { role: "orchestrator", calls, ...settings };
}

export function card(description: string, tags: string[] = [], examples: string[] = []): object {
  return { description, skills: [{ id: "work", name: description, description, tags, examples }] };
}

export function plan(...steps: [id: string, agent: string, needs?: string[], rest?: object][]): { data: any } {
  return {
    data: {
      steps: steps.map(([id, agent, needs = [], rest]) => ({ id, agent, instruction: `do ${id}`, needs, ...rest })),
    },
  };
}

export async function notes(team: TestTeam, run: string, kind: string): Promise<any[]> {
  return (await team.timeline(run)).flatMap((entry) =>
    entry.type === "note" && entry.kind === kind ? [entry.data] : [],
  );
}
