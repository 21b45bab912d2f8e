/** Sends one case's turns, and checks each. */

import type { TeamFile } from "../../config/team-file.ts";
import type { Content } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";
import type { ModelChoice } from "../../core/model/model.ts";
import type { RemoteTask } from "../../core/task/remote-task.ts";
import { resultOf } from "../../core/task/result.ts";
import { NO_RECORDING } from "../../models/tape/missing.ts";
import type { Request } from "../client/client.ts";
import { readInside } from "../runs/inside.ts";
import { readRun } from "../runs/runs.ts";
import type { Case } from "./cases.ts";
import { type Mismatch, mismatches } from "./expectations.ts";
import { judge } from "./judge.ts";

/** One item of the `cases` that `eval --json` prints. */
export interface CaseResult extends Pick<Case, "name" | "place"> {
  passed: boolean;
  /** The last run, which is the one that failed if any did. Null if the request was refused. */
  run: string | null;
  failures: Mismatch[];
  costUsd: number | null;
  durationMs: number;
}

export interface Bench {
  team: TeamFile;
  judges: ModelChoice;
  isReplay: boolean;
  signal: AbortSignal;
  attach(paths: readonly string[]): Content["files"];
  send(to: Case, request: Request): Promise<RemoteTask>;
}

/** An agent may get over a missing recording, by a fallback or by a `catch`. Its case fails all the same. */
async function unrecorded(team: TeamFile, task: RemoteTask): Promise<Mismatch[]> {
  const { steps } = await readInside(team, await readRun(team, task.id));
  const step = steps.findLast(({ error }) => error?.code === "recording_missing");
  const got = step
    ? `${step.agent}, step ${step.step}: ${step.error?.message}`
    : task.data.warnings?.find((warning) => warning.includes(NO_RECORDING));
  return got ? [{ key: "replay", expected: "a recorded reply", got }] : [];
}

export async function runCase(one: Case, bench: Bench): Promise<CaseResult> {
  const began = Date.now();
  const costs = new Map<string, number | null>();
  const requests: string[] = [];
  let costUsd: number | null = 0;
  let task: RemoteTask | undefined;
  let failures: Mismatch[] = [];
  for (const [index, { text = "", data, files = [], skill, attached, expect = {} }] of one.turns.entries()) {
    try {
      const content = { text, data, files: bench.attach(files) };
      task = await bench.send(one, { content, after: task, data: { skill, attached } });
    } catch (error) {
      if (!(error instanceof TeamError)) throw error;
      failures = [{ key: "request", expected: "a run", got: `${error.code}: ${error.message}` }];
      break;
    }
    const result = resultOf(task);
    requests.push(text);
    costs.set(task.id, result.usage.complete || result.question || result.waiting ? result.usage.costUsd : null);
    costUsd = [...costs.values()].reduce((sum, cost) => (sum === null || cost === null ? null : sum + cost), 0);
    const isAnsweredNext = !!result.question && index < one.turns.length - 1;
    const state = expect.state ?? (isAnsweredNext ? "input-required" : "completed");
    failures = bench.isReplay ? await unrecorded(bench.team, task) : [];
    if (failures.length === 0) failures = mismatches(task, { ...expect, state }, costUsd);
    if (failures.length === 0 && expect.judge)
      failures = await judge(bench.judges, { criterion: expect.judge, requests, result }, bench.signal);
    if (failures.length > 0) break;
  }
  const { name, place } = one;
  const passed = failures.length === 0;
  return { name, place, passed, run: task?.id ?? null, failures, costUsd, durationMs: Date.now() - began };
}
