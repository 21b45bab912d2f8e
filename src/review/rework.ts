/** The worker's side: draft, submit, and draft again from the findings. */

import type { Agent, Task } from "../core/agent/agent.ts";
import type { Reply, TaskFile } from "../core/agent/content.ts";
import { hasCode, messageOf, TeamError } from "../core/errors.ts";
import { withReaders } from "../core/task/parts.ts";
import { OVER_LIMIT } from "../core/task/reached-limit.ts";
import { progressIn, warnIn } from "../core/text/language.ts";
import { clipped } from "../core/tools/results.ts";
import { relativeName } from "../sandbox/file-names.ts";
import { requirementsIn } from "./assignment.ts";
import { named, type ReviewContext } from "./context.ts";
import { underRule } from "./evidence.ts";
import type { Policy } from "./grant.ts";
import { outputOf } from "./output.ts";
import { checkText, type Outcome } from "./report.ts";
import { asDelivered } from "./secrets.ts";
import { isTestFile } from "./test-files.ts";
import { invalid, openVerdict, type SignedVerdict, shown } from "./verdict.ts";
import { digestOf, digestWork } from "./work.ts";
import { filesIn } from "./written-files.ts";

const KOREAN_OUTCOMES: Record<Outcome, string> = { passed: "통과", rejected: "반려", unchecked: "미검사" };

export interface Rework {
  /** The task as the runtime gave it, which can reach the reviewers. */
  task: Task;
  /** The task as the agent sees it. */
  visible: Task;
  policy: Policy;
  assignment: string;
  /** Every verdict is added here, after those of the agent's own calls. */
  verdicts: SignedVerdict[];
}

function textFile(name: string, text: string): TaskFile {
  return { name, mediaType: "text/plain", bytes: Buffer.from(text) };
}

function findingsOf(verdicts: readonly SignedVerdict[]): string {
  const failed = verdicts.flatMap(({ reviewer, checks }) =>
    checks.filter((check) => check.outcome === "rejected").map((check) => `[${reviewer}] ${checkText(check)}`),
  );
  return failed.join("\n\n");
}

/** New words around the same files change nothing for a check that ran. */
function isUnchanged(draft: Reply, last: Reply, verdicts: readonly SignedVerdict[]): boolean {
  const [now, before] = [digestWork(draft), digestWork(last)];
  const ran = verdicts.some(({ checks }) =>
    checks.some((check) => check.outcome === "rejected" && check.method === "run"),
  );
  return ran && now.files.length > 0
    ? digestOf(now.files) === digestOf(before.files)
    : digestOf(now) === digestOf(before);
}

export class ReworkLoop {
  readonly #job: Rework;
  readonly #context: ReviewContext;
  /** A reviewer that failed once is not asked again, since it may have signed a round that never arrived. */
  readonly #failures = new Map<string, unknown>();
  #last: { draft: Reply; verdicts: SignedVerdict[]; outcome: Outcome } | undefined;

  constructor(job: Rework, context: ReviewContext) {
    this.#job = job;
    this.#context = context;
  }

  async run(agent: Agent): Promise<Reply> {
    const { task, policy } = this.#job;
    try {
      for (let round = 1; ; round += 1) {
        const draft = await this.#draft(agent, round);
        if (this.#last && isUnchanged(draft, this.#last.draft, this.#last.verdicts)) {
          throw this.#rejection("its next draft was unchanged");
        }
        const outcome = await this.#submit(draft, round);
        if (outcome !== "rejected") return this.#conclude(outcome);
        if (round > policy.reworks) throw this.#rejection("it has no rework left");
        task.note("rework", { round: round + 1 });
        progressIn(task, {
          en: `Reworking (${round} of ${policy.reworks})`,
          ko: `다시 작업 중 (${round}/${policy.reworks})`,
        });
      }
    } catch (error) {
      throw error instanceof TeamError && this.#last ? Object.assign(error, { partial: this.#result() }) : error;
    }
  }

  #result(): Reply {
    return { text: "", ...this.#last?.draft, review: this.#last?.outcome, verdicts: this.#job.verdicts.map(shown) };
  }

  #rejection(why: string): TeamError {
    const { name } = this.#context.slice;
    const findings = clipped(findingsOf(this.#last?.verdicts ?? []), 4000);
    return new TeamError("review_rejected", `The work of ${name} was rejected, and ${why}.\n${findings}`, {
      hint: `The last draft and every verdict are kept. Say more in the request, or raise agents.${name}.review.reworks.`,
    });
  }

  #conclude(outcome: Outcome): Reply {
    const { task } = this.#job;
    for (const [reviewer, failure] of this.#failures) {
      if (outcome !== "passed") throw failure;
      warnIn(task, {
        en: `${reviewer} gave no verdict: ${messageOf(failure)}`,
        ko: `${reviewer}의 판정을 받지 못했습니다: ${messageOf(failure)}`,
      });
    }
    for (const { reviewer, checks } of this.#last?.verdicts ?? []) {
      for (const check of checks) {
        if (outcome === "unchecked" && check.outcome === "unchecked") task.warn(`[${reviewer}] ${checkText(check)}`);
        if (check.outcome === "passed" && check.hint) task.warn(`[${reviewer}] ${check.hint}`);
      }
    }
    return this.#result();
  }

  #taskFor(round: number): Task {
    const { visible } = this.#job;
    if (!this.#last) return visible;
    const { draft, verdicts } = this.#last;
    const text = [
      `Draft ${round - 1} was rejected in review. Correct it, and return the whole work again with all of its files.`,
      findingsOf(verdicts),
      `The request was:\n${visible.input.text}`,
    ].join("\n\n");
    // A foreign agent is sent only the input, and may remember nothing.
    const returned = this.#context.slice.settings.url ? (draft.files ?? []) : [];
    const given = (visible.input.files ?? []).filter(({ name }) => !returned.some((file) => file.name === name));
    const input = withReaders({ ...visible.input, text, files: [...given, ...returned] });
    return { ...visible, input, history: [...visible.history, { input: visible.input, reply: withReaders(draft) }] };
  }

  async #draft(agent: Agent, round: number): Promise<Reply> {
    const { reply } = await outputOf(agent, this.#taskFor(round), true);
    const tests = this.#job.task.input.files?.filter(({ name }) => isTestFile(name)) ?? [];
    // A foreign agent, or a module that returns a model's answer, has its code in its text.
    const files = (reply.files?.length ? reply.files : filesIn(reply.text)).map(
      (file) => tests.find(({ name }) => relativeName(name) === relativeName(file.name)) ?? file,
    );
    return { ...reply, ...asDelivered({ ...reply, files }, this.#context) };
  }

  async #submit(draft: Reply, round: number): Promise<Outcome> {
    const { task, policy } = this.#job;
    task.note("draft", { round }, draft.files?.length ? draft.files : [textFile("answer.md", draft.text)]);
    const asked = policy.by.filter((reviewer) => !this.#failures.has(reviewer));
    const verdicts = (await Promise.all(asked.map((reviewer) => this.#ask(reviewer, draft)))).flat();
    const outcomes = verdicts.map((verdict) => verdict.outcome);
    const outcome = underRule(policy, outcomes);
    this.#job.verdicts.push(...verdicts);
    this.#last = { draft, verdicts, outcome };
    // Under `all`, no rework could make up for a missing reviewer.
    if (policy.rule === "all" && this.#failures.size > 0) throw [...this.#failures.values()][0];
    return outcome;
  }

  async #ask(reviewer: string, { text, data, files = [] }: Reply): Promise<SignedVerdict[]> {
    const { task, assignment } = this.#job;
    const given = task.input.files ?? [];
    const request = { text: task.input.text, data: task.input.data, files: given.length };
    const hints = { submission: { assignment, request, requirements: requirementsIn(task.attached) } };
    try {
      const reply = await task.call(reviewer, { text, data, files: [...files, ...given] }, { hints });
      if (reply.verdicts.length === 0) throw invalid(`${reviewer} answered without a verdict`);
      const verdict = openVerdict(
        reply.verdicts[0],
        (name) => (name === reviewer && named(this.#context.review.reviewers, name)) || [],
      );
      const failed = verdict.checks.filter((check) => check.outcome === verdict.outcome).map((check) => check.name);
      task.note("verdict", { ...shown(verdict), jws: undefined }, [textFile("verdict.jws", verdict.jws)]);
      const said = (outcome: string): string => `${reviewer}: ${outcome} (${failed.join(", ")})`;
      progressIn(task, { en: said(verdict.outcome), ko: said(KOREAN_OUTCOMES[verdict.outcome]) });
      return [verdict];
    } catch (error) {
      if (hasCode(error, ...OVER_LIMIT, "canceled", "replay_diverged")) throw error;
      this.#failures.set(reviewer, error);
      return [];
    }
  }
}
