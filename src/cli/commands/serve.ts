import { serverTls } from "../../access/tls.ts";
import { isServed } from "../../config/topology.ts";
import { TeamError } from "../../core/errors.ts";
import type { Path } from "../../core/schema/problem.ts";
import { dataDirOf } from "../../team/agent/agent-context.ts";
import { logWriter } from "../../team/agent/agent-log.ts";
import { prepareAgent } from "../../team/agent/start-agent.ts";
import { requireAgent } from "../../team/load.ts";
import { hostInProcess } from "../../team/processes/host.ts";
import { type Drain, drainOf, stopRequested, surviveStrayErrors } from "../../team/processes/process-life.ts";
import { addressOf, configuredAddresses, shareOf, withoutGrpc } from "../../team/slices.ts";
import { prepareCredentials } from "../../team/state/credentials.ts";
import { openTeamAsWritten } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { tell } from "../terminal.ts";

export async function serve(name: string, options: TeamOption & { port?: number; worker?: boolean }): Promise<void> {
  // Another agent's secrets need not be set. Those of a `url:` agent are this one's to send.
  const needs = ([key, agent, setting]: Path, to?: string): boolean =>
    key === "triggers" ? to === name : key !== "agents" || agent === name || setting === "url" || setting === "auth";
  const team = await openTeamAsWritten(options.team, { needs });
  const agent = requireAgent(team, name);
  if (!isServed(agent)) {
    throw new TeamError("usage", `${name} runs elsewhere.`, {
      hint: "Serve an agent that has a role or a run module.",
    });
  }
  if (options.worker && !team.settings.queue) {
    throw new TeamError("usage", "A worker takes its tasks from a shared queue, and the team file names none.", {
      hint: "Set `queue:` to a redis:// or postgres:// address.",
    });
  }
  prepareCredentials(team);
  const port = options.port ?? agent.port;
  const share = shareOf(team, name, configuredAddresses(team).set(name, addressOf({ ...agent, port })));
  const writeLog = logWriter(dataDirOf(share.slice), true);
  const stopped = stopRequested().then((drains): Drain => (drains ? drainOf(team.settings) : [0, 0]));
  surviveStrayErrors(share.slice, writeLog);
  if (options.worker) {
    const worker = await prepareAgent(withoutGrpc(share), { resume: true, writeLog });
    await worker.begin();
    tell(`${name} is up as a worker, with no port.`);
    await worker.drain(...(await stopped));
    return worker.close();
  }
  const host = await hostInProcess(
    name,
    { host: agent.host, port, tls: serverTls(team.dir, agent) },
    { resume: true, writeLog },
  );
  await host.start(share);
  tell(`${name} is listening at ${share.slice.url}`);
  await host.stop(...(await stopped));
}
