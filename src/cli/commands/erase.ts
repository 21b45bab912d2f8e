import type { TeamFile } from "../../config/team-file.ts";
import { TeamError } from "../../core/errors.ts";
import type { ErasureReport } from "../../core/task/erasure.ts";
import { isUp } from "../../team/client/operator.ts";
import { type ErasureRequest, erase as eraseAt } from "../../team/erasure/erase.ts";
import { requireAgent } from "../../team/load.ts";
import { isAdmin } from "../../team/runs/inside.ts";
import { addressOf, configuredAddresses, directAddressOf } from "../../team/slices.ts";
import { startPrivateTeam } from "../../team/start-team.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { oneLine, print, printJson, printTable, warn } from "../terminal.ts";

const MAX_LISTED = 50;

type Options = TeamOption & { person?: string; as?: string; yes?: boolean; json?: boolean };

function subjectOf(run: string | undefined, person: string | undefined): ErasureRequest["subject"] {
  if (run !== undefined && person === undefined) return { run };
  if (run === undefined && person !== undefined) return { person };
  throw new TeamError("usage", "Name either a run or a person.", {
    hint: "Use `a2a-team erase RUN`, or `a2a-team erase --person NAME`.",
  });
}

/** A `public_url` may not lead back to this machine, and an agent that has one may run on another. */
async function whereUp(team: TeamFile, name: string): Promise<string | undefined> {
  const agent = requireAgent(team, name);
  for (const address of new Set([directAddressOf(agent), addressOf(agent)])) {
    if (await isUp(team, name, address)) return address;
  }
  return undefined;
}

/** Each agent that is down is started for this command, on the same store. */
async function eraseEverywhere(team: TeamFile, request: ErasureRequest): Promise<ErasureReport> {
  if ([...team.agents.values()].some(({ elsewhere }) => elsewhere)) {
    throw new TeamError("usage", "This is one agent's slice of a team, which cannot reach what the others keep.", {
      hint: "Erase from the folder that has the whole team file.",
    });
  }
  const addresses = new Map<string, string>();
  const down: string[] = [];
  for (const name of configuredAddresses(team).keys()) {
    const address = await whereUp(team, name);
    addresses.set(name, address ?? "");
    if (!address) down.push(name);
  }
  if (down.length === 0) return eraseAt(team, addresses, request);
  const running = await startPrivateTeam(team);
  for (const name of down) addresses.set(name, running.addresses.get(name) ?? "");
  const report = await eraseAt(team, addresses, request).finally(() => running.stop());
  const away = down.filter((name) => team.agents.get(name)?.public_url);
  const unreached = (name: string): string =>
    `${name} is not up at its public_url. What it keeps on another machine's disk is not reached.`;
  return { ...report, warnings: [...report.warnings, ...away.map(unreached)] };
}

function printReport({ person, erased, runs, agents }: ErasureReport): void {
  if (agents.length === 0) return print(`Nothing of ${person} is stored.`);
  if (runs.length > 0) {
    const rows = runs.slice(0, MAX_LISTED).map(({ run, state, title }) => [run, state, oneLine(title, 60)]);
    printTable(["RUN", "STATE", "REQUEST"], rows);
    print(runs.length > MAX_LISTED ? `and ${runs.length - MAX_LISTED} more, which --json lists\n` : "");
  }
  printTable(
    ["AGENT", "TASKS", "FILES", "MEMORY", "EVENTS", "KEPT"],
    agents.map(({ agent, tasks, files, memory, events, kept }) => [
      agent,
      ...[tasks, files, memory, events].map(String),
      oneLine(kept.join(", "), 60),
    ]),
  );
  const what = `${runs.length} ${runs.length === 1 ? "run" : "runs"} of ${person}, with all that is listed`;
  print(erased ? `\nErased ${what}.` : `\nNothing is erased yet. Add --yes to erase ${what}. It cannot be undone.`);
}

export async function erase(run: string | undefined, options: Options): Promise<void> {
  const subject = subjectOf(run, options.person);
  const team = await openTeam(options.team);
  const only = isAdmin(team, options.as) ? undefined : options.as;
  const report = await eraseEverywhere(team, { subject, only, isConfirmed: !!options.yes });
  if (options.json) printJson(report, 2);
  else printReport(report);
  for (const warning of report.warnings) warn(warning);
}
