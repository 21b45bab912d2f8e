/** The unfinished runs that today's code would not carry on. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import type { Probe } from "../../core/agent/define-agent.ts";
import { messageOf } from "../../core/errors.ts";
import { redactor } from "../../core/redaction/logger.ts";
import { ignore } from "../../core/waiting.ts";
import type { Finding } from "../../runtime/dry-run.ts";
import { unfinishedTasks } from "../../store/unfinished.ts";
import { storeLocationOf } from "../load.ts";
import { launch } from "../processes/child.ts";
import type { Order, Report } from "../processes/process-messages.ts";
import { configuredAddresses, type Share, shareOf } from "../slices.ts";

const PING_MS = 1000;
const MAX_UNANSWERED_PINGS = 30;

export interface ThreatenedRun extends Finding {
  agent: string;
  /** The start of the run's request. */
  request: string;
}

/** A process of its own has the agent's variables and no others, and loads the files as they are now. */
async function dryRunInChild(share: Share): Promise<Finding[]> {
  const scratchDir = mkdtempSync(join(tmpdir(), "a2a-team-check-"));
  const child = launch(share.slice.name);
  const exited = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
  const order = (given: Order): void => void child.send(given, ignore);
  for (const output of [child.stdout, child.stderr]) output?.resume();
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      let unanswered = 0;
      timer = setInterval(() => {
        unanswered += 1;
        if (unanswered > MAX_UNANSWERED_PINGS) reject(new Error("Its code blocks the event loop."));
        else order({ type: "ping", restarts: { count: 0 } });
      }, PING_MS);
      child.on("message", (report: Report) => {
        unanswered = 0;
        if (report.type === "done") order({ type: "dry_run", share, scratchDir });
        else if (report.type === "found") resolve(report.findings);
        else if (report.type === "failed") reject(new Error(redactor(share.slice.secrets)(report.error.message)));
      });
      void exited.then(() => reject(new Error("Its process ended.")));
    });
  } finally {
    clearInterval(timer);
    child.kill("SIGKILL");
    await exited;
    rmSync(scratchDir, { recursive: true, force: true });
  }
}

/** Gives a line for each agent that has unfinished tasks, which is not `ok` if one of them would fail by accident. */
export async function threatenedRuns(team: TeamFile): Promise<{ probes: Probe[]; runs: ThreatenedRun[] }> {
  const titles = new Map<string, string>();
  const waiting = new Map<string, number>();
  for (const [name, agent] of team.agents) {
    if (!isServed(agent)) continue;
    const tasks = await unfinishedTasks(storeLocationOf(team, name));
    for (const { id, title } of tasks) titles.set(id, title);
    if (tasks.length > 0) waiting.set(name, tasks.length);
  }
  const titleOf = ({ run, task }: Finding): string => titles.get(run) ?? titles.get(task) ?? "";
  const results = await Promise.all(
    [...waiting].map(async ([agent, count]): Promise<{ probe: Probe; runs: ThreatenedRun[] }> => {
      const subject = `${agent}: unfinished tasks`;
      try {
        const findings = await dryRunInChild(shareOf(team, agent, configuredAddresses(team)));
        const failing = findings.filter(({ code }) => !["agent_changed", "replay_undecided"].includes(code)).length;
        const detail =
          failing > 0 ? `${failing} of ${count} would fail` : `${count - findings.length} of ${count} can go on`;
        const runs = findings.map((found) => ({ ...found, agent, request: titleOf(found) }));
        return { probe: { subject, ok: failing === 0, detail }, runs };
      } catch (error) {
        return { probe: { subject, ok: false, detail: `They could not be replayed. ${messageOf(error)}` }, runs: [] };
      }
    }),
  );
  return { probes: results.map(({ probe }) => probe), runs: results.flatMap(({ runs }) => runs) };
}
