// CASES and SEED choose how many agents are generated, and which.
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Agent, Prompt } from "../../src/index.ts";
import { Database } from "../../src/store/sqlite/database.ts";
import { MIGRATIONS } from "../../src/store/sqlite/migrations.ts";
import { SqliteStore } from "../../src/store/sqlite/sqlite-store.ts";
import type { Commit } from "../../src/store/store.ts";
import { scriptedModel } from "../../src/testing.ts";
import { folder, rpc, team } from "../support/teams.ts";
import { modelReply, type Program, perform, programs, type World } from "./programs.ts";

const CASES = Number(process.env.CASES ?? 60);
const SEED = Number(process.env.SEED ?? 1);
const BATCH = 250;
const EXTENSION = "urn:a2a-team:v1";

type Cut = { at: number; side: "before" | "after" };

const model = { ...scriptedModel([]), complete: async (prompt: Prompt) => modelReply(prompt) };

const never = new Promise<never>(() => {});

/**
 * One run of one program. A cut is a kill as this run sees it: from that commit on, nothing of it is written and it has
 * no effect, at any of its agents, until the team has been started again.
 */
class Run implements World {
  readonly effects: { name: string; key: string }[] = [];
  readonly finished = new Set<unknown>();
  readonly faults: string[] = [];
  outcome: object | undefined;
  generation = 0;
  commits = 0;
  isCut = false;
  onCut = () => {};

  constructor(
    readonly id: string,
    readonly program: Program,
    readonly cuts: Cut[] = [],
  ) {}

  async effect(name: string, key: string) {
    if (this.isCut) await never;
    if (this.finished.has(name)) this.faults.push(`${name} ran again after it had finished`);
    this.effects.push({ name, key });
  }

  runsOf(name: string) {
    return this.effects.filter((effect) => effect.name === name).length;
  }

  async commit<T>({ events }: Commit, write: () => Promise<T>): Promise<T> {
    if (this.isCut) await never;
    const side = this.cuts.find(({ at }) => at === this.commits)?.side;
    this.commits += 1;
    this.isCut = side !== undefined;
    if (side === "before") this.onCut();
    const result = await (side === "before" ? never : write());
    for (const event of result === false ? [] : events) {
      const value: any = event.type === "operation_finished" && event.outcome.value;
      // A step gives its own name, and a tool gives it as its text. A peer's reply and a model's are no effects.
      if (value && !value.model) this.finished.add(value.text ?? value);
    }
    if (side) this.onCut();
    return this.isCut ? never : result;
  }
}

/** A person who answers each question, and looks at the world before repeating an effect. */
async function follow(url: string, run: Run): Promise<void> {
  const request = {
    messageId: run.id,
    role: "ROLE_USER",
    parts: [{ text: run.id }, { data: { program: run.program, name: "p" } }],
  };
  for (let message: object = request; ; ) {
    const task = (await rpc(url, "SendMessage", { message })).result?.task;
    if (run.isCut) return;
    const { question, error } = task?.metadata[EXTENSION] ?? {};
    if (task && !question) {
      run.outcome = { state: task.status.state, text: task.artifacts?.[0]?.parts[0].text, error: error?.message };
      return;
    }
    const repeated = /^Repeat step "(.*?)"/.exec(question?.text)?.[1];
    const text = repeated ? (run.runsOf(repeated) > 0 ? "no" : "yes") : `answer to ${question?.text}`;
    const answer = { messageId: crypto.randomUUID(), taskId: task?.id, role: "ROLE_USER", parts: [{ text }] };
    message = question ? { ...answer, metadata: { [EXTENSION]: { question: question.id } } } : request;
  }
}

async function runToEnd(runs: Run[], byTitle: Map<string, Run>): Promise<void> {
  const stateDir = folder();
  for (const run of runs) byTitle.set(run.id, run);
  for (let generation = 0; runs.some((run) => !run.outcome); generation += 1) {
    const code: Agent = (task) => {
      const run = byTitle.get(task.input.text)!;
      const { program, name } = task.input.data as { program: Program; name: string };
      const world: World = {
        generation,
        runsOf: (effect) => run.runsOf(effect),
        effect: (effect, key) => (run.generation === generation ? run.effect(effect, key) : never),
      };
      return perform(program, name, task, world);
    };
    for (const run of runs) Object.assign(run, { isCut: false, generation });
    const member = { code, calls: ["worker"], retries: 8, concurrency: 100_000 };
    const running = await team({ lead: member, worker: member }, { limits: { model_calls: 0 } }, { stateDir, model });
    const unfinished = runs.filter((run) => !run.outcome);
    await Promise.all(
      unfinished.map(
        (run) =>
          new Promise<void>((resolve, reject) => {
            run.onCut = resolve;
            if (run.isCut) resolve();
            else follow(running.url(), run).then(resolve, (error) => run.isCut || reject(error));
          }),
      ),
    );
    await running.stop();
    // Tasks that have crashed twice run one at a time, so one that is cut again would hold up the others' restart.
    for (const agent of ["lead", "worker"]) {
      const db = new Database(join(stateDir, "agents", agent, "tasks.db"), MIGRATIONS);
      db.exec("UPDATE tasks SET crashes = 0");
      db.close();
    }
  }
}

/** Which of a race's two runners got to run, and which won, is left to chance. */
const certain = ({ effects }: Run) =>
  [...new Set(effects.map(({ name }) => name).filter((name) => !name.includes("?")))].sort();

function faultsOf(run: Run, uncut: Run): string[] {
  const faults = [...run.faults];
  for (const name of new Set(run.effects.map((effect) => effect.name))) {
    const keys = new Set(run.effects.filter((effect) => effect.name === name).map(({ key }) => key));
    if (keys.size > 1) faults.push(`${name} had ${keys.size} keys`);
    if (name.endsWith("!") && run.runsOf(name) > 1) faults.push(`${name} was repeated blindly`);
    if (name.endsWith("?left-won") && run.runsOf(name.replace("?left", "?right")) > 0)
      faults.push(`${name}, and so did the other`);
  }
  if (String(certain(run)) !== String(certain(uncut)))
    faults.push(`effects ${certain(run)}, and not ${certain(uncut)}`);
  const [got, wanted] = [run.outcome, uncut.outcome].map((outcome) => JSON.stringify(outcome));
  if (got !== wanted || !/COMPLETED|is refused/.test(got!)) faults.push(`outcome ${got}, against ${wanted}`);
  return faults.map((fault) => `${run.id}: ${fault}, in ${JSON.stringify([run.cuts, run.program])}`);
}

test(`${CASES} generated agents that are cut at random commits do what they do uncut`, {
  timeout: 240_000 + CASES * 500,
}, async () => {
  const byTitle = new Map<string, Run>();
  const { create, update } = SqliteStore.prototype;
  vi.spyOn(SqliteStore.prototype, "create").mockImplementation(function (this: SqliteStore, commit) {
    return byTitle.get(commit.row.title)!.commit(commit, () => create.call(this, commit));
  });
  vi.spyOn(SqliteStore.prototype, "update").mockImplementation(function (this: SqliteStore, before, commit) {
    return byTitle.get(commit.row.title)!.commit(commit, () => update.call(this, before, commit));
  });
  onTestFinished(() => void vi.restoreAllMocks());

  const cut = fc.record({ at: fc.noBias(fc.nat(999)), side: fc.constantFrom("before" as const, "after" as const) });
  const cases = fc.sample(fc.tuple(programs, fc.array(cut, { minLength: 1, maxLength: 3 })), {
    seed: SEED,
    numRuns: CASES,
  });
  const faults: string[] = [];
  let cuts = 0;
  for (let first = 0; first < CASES; first += BATCH) {
    const batch = cases.slice(first, first + BATCH);
    const uncut = batch.map(([program], index) => new Run(`uncut ${first + index}`, program));
    await runToEnd(uncut, byTitle);
    const runs = batch.map(([program, wanted], index) => {
      const placed = wanted.map(({ at, side }) => ({ side, at: Math.floor((at / 1000) * uncut[index]!.commits) }));
      return new Run(`case ${first + index}`, program, placed);
    });
    await runToEnd(runs, byTitle);
    faults.push(
      ...runs.flatMap((run, index) => [...faultsOf(uncut[index]!, uncut[index]!), ...faultsOf(run, uncut[index]!)]),
    );
    cuts += runs.reduce(
      (sum, run) => sum + new Set(run.cuts.map(({ at }) => at).filter((at) => at < run.commits)).size,
      0,
    );
    vi.clearAllMocks();
    byTitle.clear();
  }
  console.log(`${CASES} cases, ${cuts} cuts, ${faults.length} faults (seed ${SEED})`);
  expect(faults.slice(0, 5)).toEqual([]);
  expect(cuts).toBeGreaterThan(CASES);
});
