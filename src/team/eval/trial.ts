/** The part of `check` that starts the team, with an empty state. That shows whether every module loads. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { AgentSettings } from "../../config/schema.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import type { Probe } from "../../core/agent/define-agent.ts";
import { TeamError } from "../../core/errors.ts";
import { clientConnection, clientToken, request } from "../client/client.ts";
import { probesOf } from "../client/operator.ts";
import { requireAgent } from "../load.ts";
import { describeAgent } from "../slices.ts";
import { startPrivateTeam } from "../start-team.ts";

function hasOwnCode(agent: AgentSettings): boolean {
  return !!agent.run || ("tools" in agent && /[./]/.test(String(agent.tools)));
}

/** Every agent takes this account's requests, and nobody is told of an example's approval. */
function trialTeam(team: TeamFile, stateDir: string): TeamFile {
  const agents = new Map(
    [...team.agents].map(([name, agent]) => [name, { ...agent, expose: isServed(agent), notify: undefined }]),
  );
  const unset = { clients: undefined, anonymous: undefined, store: undefined, queue: undefined, notify: undefined };
  return { ...team, agents, settings: { ...team.settings, ...unset }, stateDir };
}

async function* findings(team: TeamFile, examples: boolean): AsyncGenerator<Probe> {
  const running = await startPrivateTeam(team);
  try {
    for (const [name, url] of running.addresses) {
      if (!requireAgent(team, name).run) continue;
      for (const probe of await probesOf(team, name, url)) yield { ...probe, subject: `${name}: ${probe.subject}` };
    }
    for (const [name, url] of examples ? running.addresses : []) {
      for (const text of describeAgent(name, requireAgent(team, name)).skills.flatMap(
        (skill) => skill.examples ?? [],
      )) {
        const task = await request(clientConnection(name, url, true, clientToken(team)), { content: { text } });
        const detail = task.error?.message ?? (task.data.basis === "none" ? "nothing was found" : undefined);
        yield { subject: `${name}: "${text}"`, ok: !detail, detail: detail ?? task.state };
      }
    }
  } finally {
    await running.stop();
  }
}

/** Reports what each module's `probe` finds and, with `examples`, how each skill's examples fare. */
export async function trial(team: TeamFile, examples: boolean, report: (probe: Probe) => void): Promise<void> {
  if (!examples && ![...team.agents.values()].some(hasOwnCode)) return;
  const stateDir = mkdtempSync(join(tmpdir(), "a2a-team-check-"));
  // A log that a hint names must still be there.
  let isNamed = false;
  try {
    for await (const probe of findings(trialTeam(team, stateDir), examples)) report(probe);
  } catch (error) {
    isNamed = error instanceof TeamError && !!error.hint?.includes(stateDir);
    throw error;
  } finally {
    if (!isNamed) rmSync(stateDir, { recursive: true, force: true });
  }
}
