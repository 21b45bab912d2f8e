import { withFiles } from "../../a2a/outgoing-json.ts";
import { TaskView } from "../../core/task/task-view.ts";
import { backoffMs, sleep } from "../../core/waiting.ts";
import type { AgentServices } from "../services.ts";
import { notificationsOf, wholeTask } from "./notifications.ts";
import type { Delivery, Outbox, Subscription } from "./outbox.ts";
import type { Post } from "./post.ts";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 300_000;
const GIVE_UP_MS = 24 * 3_600_000;

type Dependencies = Pick<AgentServices, "slice" | "runtime" | "logger"> & {
  outbox: Outbox;
  post: Post;
  signal: AbortSignal;
};

/** Follows one task's log for one webhook. It sends a notification only once the one before it has been taken. */
export class PushSender {
  readonly #deps: Dependencies;
  #delivery: Delivery;

  constructor(delivery: Delivery, deps: Dependencies) {
    this.#delivery = delivery;
    this.#deps = deps;
  }

  async run(): Promise<void> {
    const { runtime, outbox, signal } = this.#deps;
    const { id, taskId, opened, seq } = this.#delivery;
    const subscription = await this.#subscription();
    if (!subscription || signal.aborted) return;
    const { dialect } = subscription;
    const cursor = runtime.log.follow(taskId, seq);
    signal.addEventListener("abort", () => cursor.close());
    try {
      let view: TaskView | undefined = await this.#viewAt(seq);
      if (!opened && !(await this.#send(seq, [wholeTask(view, dialect)]))) return;
      while (!view?.ending) {
        // A person may take days to answer, and the view need not be held for so long.
        if (view?.question) view = undefined;
        const events = await cursor.next();
        if (!events[0]) return;
        view ??= await this.#viewAt(events[0].seq - 1);
        for (const event of events) {
          if (!view.ending && !(await this.#send(event.seq, notificationsOf(view, event, dialect)))) return;
        }
      }
      await outbox.deliveries.finish(id);
    } finally {
      cursor.close();
    }
  }

  async #viewAt(seq: number): Promise<TaskView> {
    const { runtime, slice } = this.#deps;
    const { taskId: id } = this.#delivery;
    const contextId = (await runtime.log.store.get(id))?.contextId ?? "";
    const events = (await runtime.log.events(id)).filter((event) => event.seq <= seq);
    return new TaskView({ id, contextId, agent: slice.name }, events, runtime.log.soFar);
  }

  /** Undefined once the webhook is deleted or replaced, or another process has taken the delivery over. */
  async #subscription(): Promise<Subscription | undefined> {
    const { outbox, runtime } = this.#deps;
    const { id, taskId, webhookId } = this.#delivery;
    const [subscription, stored] = await Promise.all([
      outbox.subscription(taskId, webhookId),
      outbox.deliveries.get(id),
    ]);
    if (subscription?.delivery === id) return stored?.holder === runtime.presence.id ? subscription : undefined;
    await outbox.deliveries.finish(id);
    return undefined;
  }

  /** Sends what the event `seq` makes, and moves past it. False means that this sender's work is over. */
  async #send(seq: number, bodies: object[]): Promise<boolean> {
    for (const [index, body] of bodies.entries()) {
      const whole = await withFiles(body, this.#deps.runtime.log.files);
      if (!(await this.#sendWithRetries(`${this.#delivery.taskId}.${seq}.${index}`, whole))) return false;
    }
    return bodies.length === 0 || this.#record({ seq, opened: true, failingSince: undefined });
  }

  async #sendWithRetries(id: string, body: object): Promise<boolean> {
    const { post, outbox, logger, signal } = this.#deps;
    for (let failures = 0; ; failures++) {
      const subscription = await this.#subscription();
      if (!subscription) return false;
      const { webhook, dialect } = subscription;
      const mediaType = dialect ? "application/json" : "application/a2a+json";
      const receipt = await post(subscription, { id, mediaType, body }, signal);
      if (receipt.outcome === "taken") return true;
      // The rest of a webhook's address is often a secret.
      const facts = { task: webhook.taskId, host: new URL(webhook.url).host, cause: receipt.cause };
      if (receipt.outcome === "refused") {
        logger("warn", "A webhook refused a notification, which is skipped.", facts);
        return true;
      }
      const { failingSince } = this.#delivery;
      if (receipt.outcome === "gone" || Date.now() - (failingSince ?? Infinity) > GIVE_UP_MS) {
        logger("warn", "A webhook is given up.", facts);
        await outbox.deliveries.finish(this.#delivery.id);
        return false;
      }
      if (failingSince === undefined) {
        logger("warn", "A webhook failed, and will be tried again.", facts);
        if (!(await this.#record({ failingSince: Date.now() }))) return false;
      }
      await sleep(backoffMs(failures, FIRST_RETRY_MS, LONGEST_RETRY_MS), signal);
    }
  }

  /** A request can take long enough for the delivery to change hands, so that is checked again first. */
  async #record(change: Partial<Delivery>): Promise<boolean> {
    if (!(await this.#subscription())) return false;
    this.#delivery = { ...this.#delivery, ...change };
    await this.#deps.outbox.deliveries.save(this.#delivery);
    return true;
  }
}
