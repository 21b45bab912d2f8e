/** The runs of one suite on the mixes of a change and its base. None is made until a check asks for it. */

import type { WorkingCopy } from "../../repository/working-copy.ts";
import type { BaseCache } from "./base-cache.ts";
import { type ProofSubject, withChange, withCopy } from "./change.ts";
import type { FileKind } from "./file-kinds.ts";
import type { TestOutcome, TestResult } from "./junit.ts";
import { runAtBase, runSuite, type Suite, type SuiteRun } from "./suite-run.ts";

/** How a test fared over all the runs of a trial. */
export type Standing = TestOutcome | "absent";

/** What one or two runs on the same files showed. */
export class Trial {
  readonly #runs: Map<string, TestResult>[] = [];
  readonly #run: () => Promise<SuiteRun>;
  /** What the first run's command printed. */
  readonly output: string;

  constructor(first: SuiteRun, run: () => Promise<SuiteRun>) {
    this.#run = run;
    this.output = first.output;
    this.#add(first);
  }

  #add({ tests }: SuiteRun): void {
    this.#runs.push(new Map(tests.map((test) => [test.name, test])));
  }

  /** A second run, for a decision that turns on the first. There is never a third. */
  async repeat(): Promise<void> {
    if (this.#runs.length === 1) this.#add(await this.#run());
  }

  get hasReport(): boolean {
    return this.#runs.some((run) => run.size > 0);
  }

  standing(name: string): Standing {
    const seen = new Set(this.#runs.map((run): Standing => run.get(name)?.outcome ?? "absent"));
    if (seen.has("flaky") || (seen.has("passed") && seen.size > 1)) return "flaky";
    return (["passed", "failed", "skipped"] as const).find((outcome) => seen.has(outcome)) ?? "absent";
  }

  /** The names of the tests with one of these standings. */
  having(...wanted: Standing[]): string[] {
    const names = new Set(this.#runs.flatMap((run) => [...run.keys()]));
    return [...names].filter((name) => wanted.includes(this.standing(name)));
  }

  outputOf(name: string): string {
    return this.#runs.map((run) => run.get(name)?.output).find(Boolean) ?? "";
  }
}

export class Trials {
  readonly subject: ProofSubject;
  readonly suite: Suite;
  readonly #cache: BaseCache;
  readonly #made = new Map<string, Trial>();

  constructor(subject: ProofSubject, suite: Suite, cache: BaseCache) {
    this.subject = subject;
    this.suite = suite;
    this.#cache = cache;
  }

  /** The tests that have differed between two runs so far. */
  get flaky(): string[] {
    return [...new Set([...this.#made.values()].flatMap((trial) => trial.having("flaky")))];
  }

  base(): Promise<Trial> {
    return this.#with();
  }

  /** The change, run the way that the base runs its tests. */
  changed(): Promise<Trial> {
    return this.#with("code", "tests");
  }

  /** The change's tests on the base's code. */
  newTests(): Promise<Trial> {
    return this.#with("tests");
  }

  /** The base's tests on the change's code. */
  oldTests(): Promise<Trial> {
    return this.#with("code");
  }

  /** The change with its own way of running tests, which may count against it and never for it. */
  whole(): Promise<Trial> {
    return this.#with("code", "tests", "runner");
  }

  #runBase(attempt: number): Promise<SuiteRun> {
    const { subject, suite } = this;
    const run = (copy: WorkingCopy): Promise<SuiteRun> => runAtBase(copy, suite, subject.signal);
    return this.#cache(attempt, () => withCopy(subject, subject.change.base, run));
  }

  /** Mixes that come to the same files are one trial. */
  async #with(...kinds: FileKind[]): Promise<Trial> {
    const { subject, suite } = this;
    const { files } = subject.change;
    const key = kinds.filter((kind) => files[kind].length > 0).join();
    const without = Object.entries(files).flatMap(([kind, paths]) => (kinds.includes(kind as FileKind) ? [] : paths));
    const run = (attempt: number): Promise<SuiteRun> =>
      key ? withChange(subject, without, (copy) => runSuite(copy, suite, subject.signal)) : this.#runBase(attempt);
    const trial = this.#made.get(key) ?? new Trial(await run(1), () => run(2));
    this.#made.set(key, trial);
    return trial;
  }
}
