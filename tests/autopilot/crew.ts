import type { Json, Prompt, RunResult, Task } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing.ts";

export const list = (...titles: string[]): string => titles.map((title) => `- ${title}`).join("\n");

export const titleOf = (task: Task): string => task.input.text.split("\n")[0] ?? "";

/** Each item as "title: state attempts". */
export function states({ data }: Pick<RunResult, "data">): string[] {
  return (data as any).items.map(({ title, state, attempts }: any) => `${title}: ${state} ${attempts}`);
}

export type Job = "plan" | "brief" | "judge" | "recover" | "backlog";

const MARKS = { more: "plan", done: "judge", next: "recover", backlog: "backlog" } as const;

function jobOf({ schema }: Prompt): Job {
  const fields = Object.keys((schema as any).properties);
  return Object.entries(MARKS).find(([field]) => fields.includes(field))?.[1] ?? "brief";
}

/** A model that answers by the job that it is given, however often it is asked. Unless told otherwise it finds all done. */
export function planner(answers: Partial<Record<Job, (asked: any) => Json>>) {
  const jobs = { brief: () => ({ items: [] }), judge: () => ({ done: true, reason: "" }), ...answers };
  const answer = (prompt: Prompt) => ({
    data: jobs[jobOf(prompt)]?.(JSON.parse(prompt.text ?? prompt.messages?.at(-1)?.text ?? "")) ?? null,
  });
  return { ...scriptedModel(Array(10_000).fill(answer)), unused: 0 };
}

export const planned = (id: number, title: string, rest: object = {}) => ({
  id,
  title,
  agent: "worker",
  doneWhen: [],
  ...rest,
});
