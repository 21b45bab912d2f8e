/** A call's `onWait`. Each change is a result in the journal, so a replay hears of it at the same place. */

import type { PeerWait } from "../../core/agent/agent.ts";
import { stableJson } from "../../core/json.ts";
import { groupAwaited } from "../../core/task/approval.ts";
import type { RemoteTask } from "../../core/task/remote-task.ts";
import { ignore } from "../../core/waiting.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Journal } from "../journal/journal.ts";
import type { Operation } from "../journal/operation.ts";

type News = PeerWait | null | "ended";

export class PeerWaits {
  readonly #attempt: Attempt;
  /** Undefined until the peer has been heard in this attempt. */
  #now: News | undefined;
  #onChange: () => void = ignore;

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
  }

  hear({ question, data: { waiting } }: RemoteTask): void {
    if (question) this.set({ kind: question.kind, name: question.text, until: question.until });
    else this.set(waiting ? { ...waiting, by: groupAwaited(waiting, this.#attempt.view.timeline) } : null);
  }

  /** Tells `onWait` of each change until the call has ended. */
  async follow(
    journal: Journal,
    call: Pick<Operation<unknown>, "name" | "identity"> & { result: Promise<unknown> },
    onWait: (wait: PeerWait | null) => void,
  ): Promise<void> {
    const end = (): void => this.set("ended");
    call.result.then(end, end);
    let told: PeerWait | null = null;
    const next = (): Promise<News> =>
      journal.run({
        kind: "watch",
        name: call.name,
        identity: call.identity,
        perform: ({ branch }) => {
          // The call's own branch says whether the task works, waits or may park.
          this.#attempt.pace.leave(branch);
          return this.#otherThan(told);
        },
        restore: (news: News) => news,
      });
    while (!this.#hasEnded && !this.#attempt.stopped) {
      const news: News = await next().catch(() => "ended" as const);
      if (news === "ended" || this.#hasEnded) continue;
      told = news;
      onWait(news);
    }
  }

  get #hasEnded(): boolean {
    return this.#now === "ended";
  }

  set(news: News): void {
    this.#now = news;
    this.#onChange();
  }

  #otherThan(told: News): Promise<News> {
    return new Promise((resolve) => {
      this.#onChange = () => {
        if (this.#now !== undefined && stableJson(this.#now) !== stableJson(told)) resolve(this.#now);
      };
      this.#onChange();
    });
  }
}
