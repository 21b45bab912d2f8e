/** Starts a scratch copy of the team, and runs cases against it side by side. */

import { setMaxListeners } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withKey } from "../config/model-settings.ts";
import type { TeamFile } from "../config/team-file.ts";
import { TeamError } from "../core/errors.ts";
import type { ModelChoice } from "../core/model/model.ts";
import type { Tape } from "../core/model/providers.ts";
import { NO_RECORDING } from "../models/tape/missing.ts";
import { modelsOf } from "../team/agent/models.ts";
import { clientConnection, clientToken } from "../team/client/client.ts";
import type { Case } from "../team/eval/cases.ts";
import { type Bench, type CaseResult, runCase } from "../team/eval/run-case.ts";
import { scratchTeam, taped } from "../team/eval/scratch.ts";
import { allOrFirstError } from "../team/processes/host.ts";
import { teamSecrets } from "../team/slices.ts";
import { type RunningTeam, startTeam } from "../team/start-team.ts";
import { readAttachments } from "./attachments.ts";
import { indexWithProgress } from "./index-progress.ts";
import { requestUnlessInterrupted } from "./interruption.ts";
import { warn } from "./terminal.ts";

interface RunOptions {
  concurrency: number;
  /** As in `startTeam`. */
  processes: boolean;
  tape?: Tape | undefined;
  signal: AbortSignal;
  onResult(result: CaseResult): void;
}

/** The team's `model` judges, or else the first that an agent has. No agent's name can be that of its folder. */
function judgesOf(team: TeamFile, tape: Tape | undefined): ModelChoice {
  const lists = [team.settings.model, ...[...team.agents.values()].map(({ model }) => model)];
  const list = lists.find((models) => models?.some(({ name }) => name !== "none")) ?? [];
  const models = taped(list, tape, "@judge").map((model) => withKey(model, team.variables));
  return modelsOf({ models, dir: team.dir, secrets: teamSecrets(team) });
}

async function index(team: TeamFile): Promise<void> {
  for (const [agent, { warnings }] of await indexWithProgress(team)) {
    const missing = warnings.find((warning) => warning.includes(NO_RECORDING));
    if (!missing) continue;
    throw new TeamError("recording_missing", `${agent}'s documents are not those that were recorded. ${missing}`, {
      hint: "Run `a2a-team eval` again with --record.",
    });
  }
}

/** In the order of the file. An interruption leaves out the cases that had not begun. */
export async function runCases(real: TeamFile, cases: readonly Case[], options: RunOptions): Promise<CaseResult[]> {
  const { tape, signal, processes } = options;
  const into = realpathSync(mkdtempSync(join(tmpdir(), "a2a-team-eval-")));
  let running: RunningTeam | undefined;
  setMaxListeners(0, signal);
  try {
    const team = await scratchTeam(real, { into, asked: cases.map(({ to }) => to), tape });
    for (const warning of team.warnings) warn(warning);
    await index(team);
    running = await startTeam(team, { processes, private: true, resume: false, echo: false });
    const { addresses } = running;
    const bench: Bench = {
      team,
      signal,
      judges: judgesOf(real, tape),
      isReplay: tape?.mode === "replay",
      attach: readAttachments,
      send({ to, as }, request) {
        const connection = clientConnection(to, addresses.get(to) ?? "", true, clientToken(team, as));
        return requestUnlessInterrupted(connection, request, signal);
      },
    };
    const results: CaseResult[] = [];
    const queue = cases.entries();
    async function work(): Promise<void> {
      for (const [place, one] of queue) {
        if (signal.aborted) return;
        const result = await runCase(one, bench);
        results[place] = result;
        options.onResult(result);
      }
    }
    await allOrFirstError(Array.from({ length: Math.min(options.concurrency, cases.length) }, work));
    return results;
  } finally {
    await running?.stop();
    rmSync(into, { recursive: true, force: true });
  }
}
