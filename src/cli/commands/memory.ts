import type { TeamFile } from "../../config/team-file.ts";
import { TeamError } from "../../core/errors.ts";
import type { Target } from "../../team/client/exchange.ts";
import { eraseMemoryAt, memoryAt } from "../../team/client/memory.ts";
import { trustAt } from "../../team/client/operator.ts";
import { requireAgent } from "../../team/load.ts";
import { configuredAddresses } from "../../team/slices.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { type Credentials, locate } from "../reach.ts";
import { oneLine, print, printJson, printTable } from "../terminal.ts";

type Options = TeamOption & Credentials & { to?: string; json?: boolean };

function agentsOf(team: TeamFile, to: string | undefined): string[] {
  const served = [...configuredAddresses(team).keys()];
  if (to === undefined) return served;
  requireAgent(team, to);
  if (served.includes(to)) return [to];
  throw new TeamError("usage", `${to} is not run by this team, so the team keeps no memory for it.`, {
    hint: `Name one of: ${served.join(", ")}.`,
  });
}

/** Each agent's answer to one request. A team that is down is started once, for all of them. */
async function askEach<Answer>(
  options: Options,
  ask: (target: Target) => Promise<Answer>,
): Promise<[string, Answer][]> {
  const team = await openTeam(options.team);
  const answers: [string, Answer][] = [];
  let started: Awaited<ReturnType<typeof locate>> | undefined;
  try {
    for (const name of agentsOf(team, options.to)) {
      const known = started?.running?.addresses.get(name);
      const found = started && known ? { ...started, url: known } : await locate(team, name, options);
      if (found.running) started = found;
      answers.push([name, await ask({ name, url: found.url, token: found.token, ...trustAt(team, name, found.url) })]);
    }
    return answers;
  } finally {
    await started?.running?.stop();
  }
}

async function list(options: Options): Promise<void> {
  const answers = await askEach(options, memoryAt);
  const entries = answers.flatMap(([agent, answer]) => answer.map((entry) => ({ agent, ...entry })));
  if (options.json) return printJson(entries, 2);
  if (entries.length === 0) return print("Nothing is remembered of you.");
  const rows = entries.map(({ agent, key, value }) => [agent, key, oneLine(JSON.stringify(value), 100)]);
  printTable(["AGENT", "KEY", "VALUE"], rows);
}

async function erase(only: string | undefined, options: Options): Promise<void> {
  const answers = await askEach(options, (target) => eraseMemoryAt(target, only));
  const erased = answers.flatMap(([agent, answer]) => answer.map((key) => ({ agent, key })));
  if (options.json) return printJson(erased, 2);
  for (const { agent, key } of erased) print(`Erased ${key} at ${agent}.`);
  if (erased.length === 0) print(`Nothing is remembered of you${only === undefined ? "" : ` under "${only}"`}.`);
}

export function memory(action: "erase" | undefined, key: string | undefined, options: Options): Promise<void> {
  return action ? erase(key, options) : list(options);
}
