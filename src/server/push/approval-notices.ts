/** Tells the team file's `notify` address that an approval waits. */

import { signStandard } from "../../access/webhook-signatures.ts";
import type { NotifySettings } from "../../config/access-settings.ts";
import type { Approval } from "../../core/task/approval.ts";
import { bareHost } from "../../core/urls/hosts.ts";
import { abortable, backoffMs, concurrencyLimit, ignore, sleep } from "../../core/waiting.ts";
import type { Clock } from "../../runtime/clock.ts";
import { hasTimedOut } from "../../store/approval-index.ts";
import { Dispatcher, type DispatchServices } from "./dispatcher.ts";
import { DeliveryTable } from "./outbox.ts";
import type { Post } from "./post.ts";

const FIRST_LOOK_MS = 20;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 300_000;
const MAX_POSTS_AT_ONCE = 16;
/** A team that was started for one command stops as soon as its run waits, and should tell of that first. */
const STOP_GRACE_MS = 2000;

/** Exists until the address has taken it, or the approval has closed. */
interface Notice {
  version: 1;
  /** The approval's. */
  id: string;
  taskId: string;
  holder: string;
  approval: Approval;
  /** In ISO 8601. */
  askedAt: string;
}

export class ApprovalNotices {
  readonly #settings: NotifySettings;
  readonly #services: DispatchServices & { clock: Clock };
  readonly #table: DeliveryTable<Notice>;
  readonly #dispatcher: Dispatcher<Notice>;
  readonly #inTurn = concurrencyLimit(MAX_POSTS_AT_ONCE);
  readonly #firstTries = new Set<Promise<unknown>>();
  #post: Post | undefined;

  constructor(settings: NotifySettings, services: DispatchServices & { clock: Clock }) {
    this.#settings = settings;
    this.#services = services;
    this.#table = new DeliveryTable(services.runtime.log.store.records, "approval-notices");
    this.#dispatcher = new Dispatcher(services, this.#table, (id, signal) => this.#deliver(id, signal));
  }

  /** Resolves once the notice is stored. It is sent once the question is. */
  announce(taskId: string, approval: Approval): Promise<void> {
    const askedAt = new Date(this.#services.clock.now()).toISOString();
    return this.#dispatcher.take({ version: 1, id: approval.id, taskId, approval, askedAt });
  }

  async stop(): Promise<void> {
    await abortable(Promise.allSettled(this.#firstTries), AbortSignal.timeout(STOP_GRACE_MS)).catch(ignore);
    await this.#dispatcher.stop();
  }

  async #deliver(id: string, signal: AbortSignal): Promise<void> {
    const first = this.#try(id, signal);
    this.#firstTries.add(first);
    let cause = await first.finally(() => this.#firstTries.delete(first));
    // The rest of the address is often a secret.
    const facts = { approval: id, host: new URL(this.#settings.url).host, cause };
    if (cause) this.#services.logger("warn", "The `notify` address failed, and will be tried again.", facts);
    for (let failures = 0; cause; failures += 1) {
      await sleep(backoffMs(failures, FIRST_RETRY_MS, LONGEST_RETRY_MS), signal);
      cause = await this.#try(id, signal);
    }
  }

  /** Gives the cause of a failure, and nothing if there is no more to do. */
  async #try(id: string, signal: AbortSignal): Promise<string | undefined> {
    const notice = await this.#table.get(id);
    if (notice?.holder !== this.#services.runtime.presence.id) return undefined;
    if (await this.#isOpen(notice, signal)) {
      const { url, secret } = this.#settings;
      const body = { type: "approval.waiting", timestamp: notice.askedAt, data: notice.approval };
      const sign = (text: string): Record<string, string> => signStandard(secret, id, text);
      const { poster } = await import("./post.ts");
      // An address in the team file is trusted.
      const post = this.#post ?? poster([bareHost(new URL(url).hostname)]);
      this.#post = post;
      const receipt = await this.#inTurn(() =>
        post({ webhook: { url }, member: false }, { id, mediaType: "application/json", body, sign }, signal),
      );
      if (receipt.outcome !== "taken") return receipt.cause;
    }
    await this.#table.finish(id);
    return undefined;
  }

  /** Waits for the question to be committed, which a crash may put off until the task resumes. */
  async #isOpen({ id, taskId, approval }: Notice, signal: AbortSignal): Promise<boolean> {
    const { runtime, clock } = this.#services;
    for (let looks = 0; ; looks += 1) {
      const row = await runtime.log.store.get(taskId);
      const view = row && (await runtime.log.view(row));
      if (!view || view.ending || hasTimedOut(approval, clock.now())) return false;
      const asked = view.questions.get(id);
      if (asked) return asked.open;
      await sleep(backoffMs(looks, FIRST_LOOK_MS, LONGEST_RETRY_MS), signal);
    }
  }
}
