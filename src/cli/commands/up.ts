import { fork } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { openSync } from "node:fs";
import { join, relative } from "node:path";
import { Server as TlsServer } from "node:tls";
import { newKey, publicHalf } from "../../access/keys.ts";
import { renewConsoleToken } from "../../access/local-token.ts";
import { serverTls } from "../../access/tls.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import { type ErrorInfo, errorInfo, TeamError } from "../../core/errors.ts";
import { packagePath } from "../../core/modules/installation.ts";
import { ignore } from "../../core/waiting.ts";
import { type Address, listen } from "../../server/http/listen.ts";
import { consoleApp, signInAddress } from "../../team/console/console.ts";
import { requireAgent } from "../../team/load.ts";
import { stopRequested, surviveStrayErrors } from "../../team/processes/process-life.ts";
import { LiveTeam } from "../../team/reload/live-team.ts";
import { reloadRoutes } from "../../team/reload/routes.ts";
import { addressOf, configuredAddresses, teamSecrets } from "../../team/slices.ts";
import { tellReloaded } from "../drift.ts";
import { reportFailure } from "../failure.ts";
import { indexRunning } from "../first-indexing.ts";
import { openTeamAsWritten } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { print, printTable, tell, warn } from "../terminal.ts";
import { removeUpRecord, runningUp, writeUpRecord } from "../up-record.ts";

interface UpOptions extends TeamOption {
  singleProcess?: boolean;
  detach?: boolean;
  watch?: boolean;
  quiet?: boolean;
}

/** What a detached `up` tells the command that started it. */
type Outcome = { error?: ErrorInfo };

export async function up(options: UpOptions): Promise<void> {
  const team = await openTeamAsWritten(options.team);
  const running = await runningUp(team.path);
  if (running) {
    throw new TeamError("already_up", `${team.settings.name} is already up, at ${running.url}.`, {
      hint: "Stop it with `a2a-team down` first.",
    });
  }
  for (const warning of team.warnings) warn(warning);
  if (options.detach) return detach(team, options);
  try {
    await run(team, options);
  } catch (error) {
    if (error instanceof TeamError) process.send?.({ error: errorInfo(error) } satisfies Outcome, ignore);
    throw error;
  }
}

/** The console listens where the entry agent does, since both are the team's front door. */
function consoleUrl(team: TeamFile): string {
  return addressOf({ ...requireAgent(team, team.entry), public_url: undefined, port: team.settings.port });
}

function announce(team: TeamFile): void {
  const addresses = [...configuredAddresses(team)];
  printTable(["AGENT", "ADDRESS"], addresses);
  const doors = addresses
    .filter(([name]) => requireAgent(team, name).expose && isServed(requireAgent(team, name)))
    .map(([name, address]) => [name, `${address}/mcp`, `${address}/v1`, `${address}/chat`]);
  print();
  printTable(["AGENT", "MCP", "OPENAI BASE URL", "USECHAT"], doors);
  tell(`${team.settings.name} is up. The console is at ${signInAddress(team, consoleUrl(team))}`);
}

function consoleAddress(team: TeamFile): Address {
  const entry = requireAgent(team, team.entry);
  return { host: entry.host, port: team.settings.port, tls: serverTls(team.dir, entry) };
}

async function run(first: TeamFile, { singleProcess, watch, quiet }: UpOptions): Promise<void> {
  const stopped = stopRequested();
  const listener = await listen("The console", consoleAddress(first));
  const logged = { name: first.settings.name, secrets: teamSecrets(first) };
  surviveStrayErrors(logged, (line) => process.stderr.write(line));
  const live = await LiveTeam.start(first, { processes: !singleProcess, echo: !quiet }, serve);
  const [privateKey, token] = [newKey(), randomBytes(32).toString("hex")];
  renewConsoleToken(first);

  function serve(team: TeamFile): void {
    const { tls } = consoleAddress(team);
    if (tls && listener.server instanceof TlsServer) listener.server.setSecureContext(tls);
    logged.secrets.push(...teamSecrets(team).filter((secret) => !logged.secrets.includes(secret)));
    const app = consoleApp(team, live.running, privateKey);
    reloadRoutes(app, live, token);
    listener.serve(app);
    const record = { pid: process.pid, url: consoleUrl(team), key: publicHalf(privateKey) };
    const ports = Object.fromEntries([...team.agents].flatMap(([name, { port }]) => (port ? [[name, port]] : [])));
    writeUpRecord(team.stateDir, { ...record, token, ports, drainMs: team.settings.drain });
  }

  serve(first);
  announce(first);
  process.send?.({} satisfies Outcome, ignore);
  if (watch) void live.watch({ onReload: tellReloaded, onMistake: (error) => reportFailure(error, false) });
  const stopping = new AbortController();
  void indexRunning(first, stopping.signal);
  await live.stop(await stopped.finally(() => stopping.abort()));
  removeUpRecord(first.stateDir);
  await listener.close();
}

async function detach(team: TeamFile, { singleProcess, watch }: UpOptions): Promise<void> {
  const logPath = join(team.stateDir, "up.log");
  const log = openSync(logPath, "w", 0o600);
  const flags = [...(singleProcess ? ["--single-process"] : []), ...(watch ? ["--watch"] : [])];
  // The agents' own logs are kept to a size, and a copy of them here would grow for as long as the team is up.
  const args = ["up", "-f", team.path, "--quiet", ...flags];
  const child = fork(packagePath("dist/cli.js"), args, { detached: true, stdio: ["ignore", log, log, "ipc"] });
  const ended: ErrorInfo = {
    code: "start_failed",
    message: "The team did not start.",
    hint: `See ${relative(".", logPath)}.`,
  };
  const [{ error }] = (await Promise.race([
    once(child, "message"),
    once(child, "exit").then(() => [{ error: ended }]),
  ])) as [Outcome];
  if (error) throw TeamError.from(error);
  announce(team);
  await indexRunning(team, new AbortController().signal);
}
