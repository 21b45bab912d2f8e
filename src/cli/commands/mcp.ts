import { createInterface } from "node:readline";
import { ignore, sleep } from "../../core/waiting.ts";
import type { Target } from "../../team/client/exchange.ts";
import { isUp, trustAt } from "../../team/client/operator.ts";
import { stopRequested } from "../../team/processes/process-life.ts";
import { McpRelay } from "../mcp-relay.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { type Credentials, locate, requireCallable } from "../reach.ts";
import { warn } from "../terminal.ts";

/** How long the last requests get, once the client has closed its end. */
const LINGER_MS = 30_000;

export async function mcp(options: TeamOption & Credentials & { to?: string }): Promise<void> {
  // Checking the team loads its modules, and a line that one of them printed would break the protocol.
  const output = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const stopped = stopRequested();
  const team = await openTeam(options.team);
  for (const warning of team.warnings) warn(warning);
  const name = options.to ?? team.entry;
  requireCallable(team, name, options);
  let located = locate(team, name, options);
  await located;

  /** A team that was up may be taken down, and then one is started here. */
  async function target(again: boolean): Promise<Target> {
    if (again) {
      located = located.catch(ignore).then(async (last) => {
        const isThere = last && (last.running || (await isUp(team, name, last.url)));
        return isThere ? last : locate(team, name, options);
      });
    }
    const { url, token } = await located;
    return { url, token, ...trustAt(team, name, url) };
  }

  const relay = new McpRelay({ target, write: (message) => output(`${JSON.stringify(message)}\n`) });
  async function serve(): Promise<void> {
    const pending = new Set<Promise<unknown>>();
    for await (const line of createInterface({ input: process.stdin })) {
      if (!line.trim()) continue;
      const relayed: Promise<unknown> = relay.receive(line).then(() => pending.delete(relayed));
      pending.add(relayed);
    }
    await Promise.race([Promise.all(pending), sleep(LINGER_MS)]);
  }

  await Promise.race([serve(), stopped]);
  await (await located.catch(ignore))?.running?.stop();
  await new Promise((flushed) => output("", flushed));
}
