import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { cli, running } from "../support/cli.ts";
import { folder, freePorts, rpc, teamFile, userMessage } from "../support/teams.ts";

export const as = (token: string) => ({ authorization: `Bearer ${token}` });

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A team under `up`, whose files a test edits. */
export async function live(agents: Record<string, any>, given: object, files: object, args: string[] = [], env = {}) {
  const port = await freePorts(12);
  const settings: any = { port, ...given };
  const dir = folder({ ...files, "team.yaml": teamFile(agents, settings) });
  const up = await running(dir, ["up", ...args], env);
  const write = (name: string, text: string) => writeFileSync(join(dir, name), text);
  const url = `http://127.0.0.1:${port + 1}`;
  return {
    ...{ dir, up, port, url, agents, settings, write },
    save: () => write("team.yaml", stringify(teamFile(agents, settings))),
    run: (...command: string[]) => cli(dir, command),
    /** The answer's text, or else all that came instead. */
    async ask(text: string, token?: string): Promise<string> {
      const answer = await rpc(url, "SendMessage", { message: userMessage(text) }, token ? as(token) : {});
      const { task } = answer.result ?? {};
      return task?.status.state === "TASK_STATE_COMPLETED" ? task.artifacts[0].parts[0].text : JSON.stringify(answer);
    },
  };
}
