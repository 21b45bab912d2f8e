/**
 * The task at which a run begins sees every model call of its tree, and copies each to the team's spending once it is
 * committed. It does not let go of its lease before that, and each attempt copies them all again, so a crash loses none.
 */

import type { BudgetGrant, BudgetRequest } from "../../core/task/extension.ts";
import { entryMaker } from "../../store/spending/entries.ts";
import type { Entry } from "../../store/spending/spending.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Accounts } from "./accounts.ts";

/** By then the task has committed a settlement by itself, together with what followed it. */
const GATHER_MS = 15;

export class RunAccount {
  readonly #accounts: Accounts;
  readonly #attempt: Attempt;
  #entryOf: ReturnType<typeof entryMaker> | undefined;
  /** How many of the ledger's calls have been made into entries. */
  #made = 0;
  readonly #unentered: Entry[] = [];
  #tail: Promise<boolean> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(accounts: Accounts, attempt: Attempt) {
    this.#accounts = accounts;
    this.#attempt = attempt;
  }

  get isBehind(): boolean {
    return this.#made < this.#attempt.view.ledger.calls.length || this.#unentered.length > 0;
  }

  /** The person is the last ancestor with which a call reserves. */
  async reserve(request: BudgetRequest): Promise<BudgetGrant> {
    const attempt = this.#attempt;
    const quota = this.#accounts.quotaOf(attempt.person);
    if (!quota) return {};
    // The task's own record comes first, so that whoever takes the task over settles this one too.
    await attempt.commit();
    return attempt.outlast(() => this.#accounts.reserve(attempt.person, quota, request, attempt.signal));
  }

  enterSoon(): void {
    if (this.isBehind) this.#timer ??= setTimeout(() => void this.enter(), GATHER_MS);
  }

  /** Tells whether all that is settled has been entered. */
  enter(): Promise<boolean> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#tail = Promise.resolve(this.#tail).then(() => this.#enter());
    return this.#tail;
  }

  async #enter(): Promise<boolean> {
    const { view, person, writer } = this.#attempt;
    if (!this.isBehind) return true;
    this.#entryOf ??= entryMaker(view.identity, person);
    for (const call of view.ledger.calls.slice(this.#made)) this.#unentered.push(this.#entryOf(call));
    this.#made = view.ledger.calls.length;
    if (!(await writer.committed()) || !(await this.#accounts.enter(this.#unentered))) return false;
    this.#unentered.length = 0;
    return true;
  }
}
