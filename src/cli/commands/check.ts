import { existsSync } from "node:fs";
import { type AgentSettings, teamJsonSchema } from "../../config/schema.ts";
import { stateRootOf } from "../../config/state-folder.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { callersOf, edgesOf, isServed } from "../../config/topology.ts";
import { triggersOf } from "../../config/triggers.ts";
import type { Probe } from "../../core/agent/define-agent.ts";
import { messageOf } from "../../core/errors.ts";
import { listen } from "../../server/http/listen.ts";
import { probeRole } from "../../team/agent/local-hooks.ts";
import { modelProber } from "../../team/agent/probe-models.ts";
import { isUp } from "../../team/client/operator.ts";
import { trial } from "../../team/eval/trial.ts";
import { loadTeam, ROLE_KEYS } from "../../team/load.ts";
import { type ThreatenedRun, threatenedRuns } from "../../team/runs/threatened-runs.ts";
import { addressOf, configuredAddresses, sliceOf } from "../../team/slices.ts";
import { listTriggers } from "../../team/trigger-list.ts";
import { driftOf, driftText } from "../drift.ts";
import { openTeam } from "../open-team.ts";
import { listPolicy, printPolicy } from "../policy-list.ts";
import type { TeamOption } from "../program.ts";
import { oneLine, paint, print, printJson, printTable, warn } from "../terminal.ts";
import { printTriggers } from "../trigger-list.ts";
import { runningUp } from "../up-record.ts";

const MAX_LISTED_RUNS = 100;

export async function check(
  options: TeamOption & { examples?: boolean; schema?: boolean; json?: boolean },
): Promise<void> {
  if (options.schema) return printJson(teamJsonSchema(ROLE_KEYS), 2);
  // Checking a file leaves no state behind where there is none.
  const team = await (existsSync(stateRootOf(options.team)) ? openTeam : loadTeam)(options.team);
  for (const warning of team.warnings) warn(warning);
  const triggers = await listTriggers(team);
  if (!options.json) {
    printTopology(team);
    printTriggers(triggers);
  }
  const checks: Probe[] = [];
  const report = ({ subject, ok, detail }: Probe): void => {
    checks.push({ subject, ok, detail });
    if (!options.json) print(ok ? paint("green", "ok    ") : paint("yellow", "FAIL  "), `${subject}: ${detail}`);
  };
  const ports = await probePorts(team);
  for (const probe of ports) report(probe);
  const probeModels = modelProber();
  for (const name of team.agents.keys()) {
    const slice = sliceOf(team, name, configuredAddresses(team));
    for (const probe of [...(await probeModels(slice)), ...(await probeRole(slice))])
      report({ ...probe, subject: `${name}: ${probe.subject}` });
  }
  await trial(team, !!options.examples, report);
  const policy = await listPolicy(team, report);
  const runs = await unfinishedRuns(team, report);
  const failures = checks.filter(({ ok }) => !ok).length;
  if (failures > 0) process.exitCode = ports.some((probe) => !probe.ok) ? 2 : 1;
  const drift = await driftOf(team.path);
  if (options.json)
    return printJson({ valid: failures === 0, differs: drift?.changes, checks, triggers, policy, runs });
  printPolicy(policy);
  printThreatened(runs);
  if (drift) warn(driftText(drift));
  if (failures === 0) return print(`${options.team} is valid${drift ? ", and is not what the team is running" : ""}.`);
  print(`${options.team} is not ready: ${failures} ${failures === 1 ? "check" : "checks"} failed.`);
}

function printTopology(team: TeamFile): void {
  const { agents, settings } = team;
  const triggers = (agent: string): string[] => triggersOf(team, agent).map(({ name }) => `trigger ${name}`);
  const clients = settings.clients ? Object.keys(settings.clients).map((name) => `client ${name}`) : ["this account"];
  const row = (name: string, agent: AgentSettings): string[] => [
    name,
    agent.role ?? agent.run ?? "url",
    String(agent.port ?? "-"),
    edgesOf(agent)
      .map((edge, index) => (index < agent.calls.length ? edge.agent : `${edge.agent} (review)`))
      .join(", ") || "-",
    [...(agent.expose ? clients : []), ...callersOf(agents, name), ...triggers(name)].join(", ") || "nobody",
  ];
  printTable(
    ["AGENT", "IS", "PORT", "MAY CALL", "ACCEPTS"],
    [...agents].map(([name, agent]) => row(name, agent)),
  );
  print();
}

async function probePorts(team: TeamFile): Promise<Probe[]> {
  if (await runningUp(team.path)) return [{ subject: "ports", ok: true, detail: "in use by this team" }];
  const wanted = [{ name: "The console", host: "127.0.0.1", port: team.settings.port }];
  for (const [name, agent] of team.agents) {
    const isHere = isServed(agent) && !agent.public_url && !(await isUp(team, name, addressOf(agent)));
    if (isHere) wanted.push({ name, host: agent.host, port: agent.port });
  }
  const busy: Probe[] = [];
  for (const { name, ...address } of wanted) {
    await listen(name, address).then(
      (listener) => listener.close(),
      (error: unknown) =>
        busy.push({ subject: "ports", ok: false, detail: `${messageOf(error)} Set another \`port\`.` }),
    );
  }
  return busy.length > 0 ? busy : [{ subject: "ports", ok: true, detail: "free" }];
}

async function unfinishedRuns(team: TeamFile, report: (probe: Probe) => void): Promise<ThreatenedRun[]> {
  const { probes, runs } = await threatenedRuns(team).catch((error: unknown) => {
    warn(`Unfinished runs could not be looked at: ${messageOf(error)}`);
    return { probes: [], runs: [] };
  });
  for (const probe of probes) report(probe);
  return runs;
}

function printThreatened(runs: readonly ThreatenedRun[]): void {
  if (runs.length === 0) return;
  print("\nThese unfinished runs may not go on with today's code:");
  printTable(
    ["RUN", "AGENT", "REQUEST", "CAUSE"],
    runs
      .slice(0, MAX_LISTED_RUNS)
      .map(({ run, agent, request, code, message }) => [
        run,
        agent,
        oneLine(request, 30),
        `${code}: ${oneLine(message, 300)}`,
      ]),
  );
  if (runs.length > MAX_LISTED_RUNS) print(`--json has ${runs.length - MAX_LISTED_RUNS} more.`);
  print("Guard a change with task.patched, or finish them first with the code that began them.");
  print("A run that has failed can be taken up with `a2a-team retry RUN`.\n");
}
