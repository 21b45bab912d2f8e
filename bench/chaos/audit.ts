/** Compares three witnesses: what clients were sent, what the stores hold, and which steps really ran. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/core/ids.ts";
import { isObject } from "../../src/core/json.ts";
import { dataOf } from "../../src/core/task/parts.ts";
import { TaskView } from "../../src/core/task/task-view.ts";
import { type Answer, entriesOf, fileOf, type Watched } from "./clients.ts";
import { eventsOf, type Stored, triggerOf } from "./stores.ts";
import { faultsOfTicks, owedTicks, tickOf, type Uptime } from "./ticks.ts";

const HOP_STEPS = ["in", "out"];
const LAST_HOP_STEPS = ["in", "woke", "gave-up", "stamp", "out"];

type Execution = { task: string; step: string; at: number; deadline?: number; nonce?: string };

export interface Audit {
  violations: string[];
  /** Tasks that were taken up again after their process died, froze or let go, and not after they had parked. */
  resumed: number;
  /** Executions that were cut off before their result was recorded, and so had to be repeated. */
  cutOff: number;
  /** Runs that left memory at every hop. */
  parked: number;
  /** Events, decisions and deliveries that had to be sent again for want of an answer. */
  resent: number;
  ticks: { fired: number; owed: number };
  /** How long after its deadline each sleep's next step first ran, in rising order. */
  lateMs: number[];
}

/** Each recorded result of the named step, with when it was recorded, and after how many retries of the task. */
function results(task: Stored, step: string): { nonce: unknown; at: number; retries: number }[] {
  const retriesBefore = (seq: number) => eventsOf(task, "retry_scheduled").filter((retry) => retry.seq < seq).length;
  const keys = eventsOf(task, "operation_started").flatMap(({ label, key }) => (label === `step "${step}"` ? key : []));
  return eventsOf(task, "operation_finished").flatMap(({ key, outcome, at, seq }) =>
    keys.includes(key)
      ? [{ nonce: isObject(outcome.value) ? outcome.value.text : outcome.value, at, retries: retriesBefore(seq) }]
      : [],
  );
}

function* faultsOfTask(task: Stored, steps: string[], executions: Execution[]): Generator<string> {
  const { row, events } = task;
  if (row.state !== "completed") yield `is ${row.state}`;
  if (row.dueAt !== null) yield "is still due";
  if (eventsOf(task, "task_ended").length !== 1) yield "did not end exactly once";
  if (events.length !== row.seq || events.some(({ seq }, index) => seq !== index + 1)) yield "has a gap in its log";
  for (const step of steps) {
    const all = results(task, step);
    const [result] = all;
    // A task that is retried after an outage copies each result that it reuses into the new try, once.
    const again = all.filter(
      ({ nonce, retries }, index) => nonce !== result?.nonce || retries === all[index - 1]?.retries,
    );
    const ran = executions.filter((execution) => execution.step === step);
    if (!result || again.length > 0) yield `did not record ${step} exactly once`;
    else if (!ran.some(({ nonce }) => nonce === result.nonce)) yield `recorded a result that ${step} never gave`;
    else if (ran.some(({ at }) => at > result.at)) yield `ran ${step} again after it had finished`;
    if (ran.some(({ at, deadline = 0 }) => at < deadline)) yield `ran ${step} before its timer's deadline`;
  }
  const turns = eventsOf(task, "operation_started").filter(({ label }) => label === "generate");
  for (const [index, key] of [...new Set(turns.map((turn) => turn.key))].entries()) {
    const answeredAt = eventsOf(task, "operation_finished").find((finished) => finished.key === key)?.at ?? 0;
    const calls = executions.filter(({ step }) => step === `model ${index + 1}`);
    if (calls.length === 0 || calls.some(({ at }) => at > answeredAt)) yield "called its model again, or never";
  }
}

function* faultsOfAnswer(n: number, hops: Stored[], seen: Watched): Generator<string> {
  const said = (step: string, tasks = hops) => tasks.map((hop) => `${step}:${n}:${results(hop, step)[0]?.nonce} `);
  const last = hops.slice(-1);
  const approved = eventsOf(last[0]!, "question_answered")[0]?.decided?.approved;
  const waits = [...said("woke", last), ...said("gave-up", last), `event:${n} approved:${approved} again:null `];
  const loop = [...said("stamp", last), `file:${sha256(fileOf(n))} `];
  const answer = [...said("in"), ...waits, ...loop, ...said("out").reverse()].join("");
  if (seen.state !== "completed" || seen.text !== answer) yield `was answered ${seen.state} "${seen.text}"`;
  const { row, events } = hops[0]!;
  const entries = entriesOf(new TaskView({ ...row, agent: "front" }, events).timeline);
  const whole = seen.sights.every((sight) => answer.startsWith(sight.text) && entries.startsWith(sight.entries));
  if (!whole || seen.sights.at(-1)?.entries !== entries) yield "had a gap or a repeat in its stream";
}

function* faultsOfEvent(answers: Answer[]): Generator<string> {
  const counted = answers.filter(({ body }) => body.outcome !== "repeated").length;
  const wasCut = answers.some(({ tries }) => tries > 1);
  if (answers.some(({ status }) => status !== 202) || (counted !== 1 && !(counted === 0 && wasCut)))
    yield `had its event answered ${JSON.stringify(answers)}`;
}

function* faultsOfApproval(task: Stored, answers: Answer[]): Generator<string> {
  const [decided, ...again] = eventsOf(task, "question_answered").map((event) => event.decided);
  if (!decided || again.length > 0) return yield "did not record exactly one decision";
  const [winner, loser] = decided.approved ? answers : answers.toReversed();
  const fate = decided.approved ? "already approved by approver" : "already denied by denier";
  const isTold = (answer?: Answer) => answer?.status === 409 && answer.body.error?.message.includes(fate);
  const hasWon = winner?.status === 200 || (isTold(winner) && winner?.tries !== 1);
  if (!hasWon || !isTold(loser)) yield `was ${fate}, and they were told ${JSON.stringify(answers)}`;
}

function* faultsOfDelivery(n: number, hooks: Stored[], answers: Answer[]): Generator<string> {
  const runs = hooks.filter((task) => {
    const data = dataOf(eventsOf(task, "task_submitted")[0]!.message.parts);
    return isObject(data) && data.n === n;
  });
  if (runs.length !== 1) yield `had a delivery that made ${runs.length} runs`;
  else if (answers.some(({ status, body }) => status !== 202 || body.run !== runs[0]?.row.id))
    yield `had its delivery answered ${JSON.stringify(answers)}`;
}

/** The cron line fires until the team stops, so the runs of its last times may not have begun. */
export function isAudited(task: Stored, { to }: Uptime): boolean {
  return !(tickOf(task) > to);
}

function wasResumed({ events }: Stored): boolean {
  const turns = events.filter(({ type }) => type === "attempt_started" || type === "attempt_parked");
  return turns.some(({ type }, index) => type === "attempt_started" && turns[index - 1]?.type === type);
}

export function audit(dir: string, stores: Stored[][], watched: Watched[], uptime: Uptime): Audit {
  const lines = readFileSync(join(dir, "executions.jsonl"), "utf8").trim().split("\n");
  const executions: Execution[] = lines.map((line) => JSON.parse(line));
  const tasks = stores.flat().filter((task) => isAudited(task, uptime));
  const ticks = tasks.filter((task) => triggerOf(task)?.name === "tick");
  const hooks = tasks.filter((task) => triggerOf(task)?.name === "order");
  const violations = [...faultsOfTicks(ticks, uptime)];
  let parked = 0;
  for (const [n, seen] of watched.entries()) {
    const found = stores.map((own) => own.filter(({ row }) => row.title === String(n)));
    if (found.some((own) => own.length !== 1)) {
      violations.push(`Run ${n} has ${found.map((own) => own.length).join(", ")} tasks, and is ${seen.state}.`);
      continue;
    }
    const hops = found.flat();
    const faults = [
      ...faultsOfAnswer(n, hops, seen),
      ...faultsOfEvent(seen.events),
      ...faultsOfApproval(hops.at(-1)!, seen.decisions),
      ...faultsOfDelivery(n, hooks, seen.deliveries),
    ];
    violations.push(...faults.map((fault) => `Run ${n} ${fault}.`));
    if (hops.every((hop) => eventsOf(hop, "attempt_parked").length > 0)) parked += 1;
  }
  let cutOff = 0;
  for (const task of tasks) {
    const { id, title } = task.row;
    const steps = triggerOf(task) ? ["in"] : stores.at(-1)?.includes(task) ? LAST_HOP_STEPS : HOP_STEPS;
    const own = executions.filter((execution) => execution.task === id);
    for (const fault of faultsOfTask(task, steps, own)) violations.push(`Task ${id} (${title}) ${fault}.`);
    cutOff += own.filter(({ nonce }) => nonce).length - steps.length;
  }
  const answers = watched.flatMap(({ events, decisions, deliveries }) => [...events, ...decisions, ...deliveries]);
  const wakings = executions.filter(({ step }) => step === "woke").toReversed();
  const lateMs = new Map(wakings.map(({ task, at, deadline = at }) => [task, at - deadline]));
  return {
    violations,
    resumed: tasks.filter(wasResumed).length,
    cutOff,
    parked,
    resent: answers.filter(({ tries }) => tries > 1).length,
    ticks: { fired: ticks.length, owed: owedTicks(uptime).length },
    lateMs: [...lateMs.values()].sort((a, b) => a - b),
  };
}
