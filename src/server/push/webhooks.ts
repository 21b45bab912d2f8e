import type { RequestContext, TaskWebhook, Webhooks } from "../../a2a/handler.ts";
import type { Webhook } from "../../a2a/requests.ts";
import { TeamError } from "../../core/errors.ts";
import { derivedId, newId } from "../../core/ids.ts";
import { stableJson } from "../../core/json.ts";
import { ownerOf } from "../../core/task/owner.ts";
import { isEnded } from "../../core/task/wire.ts";
import type { AgentServices } from "../services.ts";
import { Dispatcher } from "./dispatcher.ts";
import { type Delivery, Outbox } from "./outbox.ts";
import type { Post } from "./post.ts";

const MAX_WEBHOOKS = 10;

/** The push notification configs of one agent's tasks. */
export class StoredWebhooks implements Webhooks {
  readonly #services: AgentServices;
  readonly #outbox: Outbox;
  readonly #dispatcher: Dispatcher<Delivery>;
  #post: Post | undefined;

  constructor(services: AgentServices) {
    this.#services = services;
    this.#outbox = new Outbox(services.runtime.log.store.records);
    this.#dispatcher = new Dispatcher(services, this.#outbox.deliveries, (id, signal) => this.#deliver(id, signal));
  }

  async check(webhook: Webhook, { caller }: RequestContext): Promise<void> {
    const { checkAddress } = await import("./post.ts");
    await checkAddress({ webhook, member: caller.kind === "agent" }, this.#services.slice.shared.allow_private);
  }

  async set(taskId: string, given: Webhook, { caller, dialect }: RequestContext, seq?: number): Promise<TaskWebhook> {
    const { runtime } = this.#services;
    const row = await runtime.find(ownerOf(caller), taskId);
    // A request that is sent again must not add a second webhook, and in 0.1 a task has only one.
    const id = given.id || derivedId(taskId, dialect?.shape === "0.1" || given.url);
    const webhook = { ...given, id, taskId };
    const all = await this.#outbox.subscriptions(taskId);
    const earlier = all.find((subscription) => subscription.webhook.id === id);
    if (!earlier && all.length >= MAX_WEBHOOKS) {
      throw new TeamError("limit_exceeded", `A task may have ${MAX_WEBHOOKS} push notification configs.`, {
        hint: "Delete one first.",
      });
    }
    const isRepeat = earlier && stableJson([earlier.webhook, earlier.dialect]) === stableJson([webhook, dialect]);
    if (isRepeat && !isEnded(row.state) && (await this.#outbox.deliveries.get(earlier.delivery))) return webhook;
    const delivery = { id: newId(), taskId, webhookId: id, seq: seq ?? row.seq, opened: false };
    const member = caller.kind === "agent";
    await this.#outbox.subscribe({ version: 1, webhook, member, dialect, delivery: delivery.id });
    if (earlier) await this.#dispatcher.drop(earlier.delivery);
    await this.#dispatcher.take({ version: 1, ...delivery });
    return webhook;
  }

  async list(taskId: string, { caller }: RequestContext): Promise<TaskWebhook[]> {
    await this.#services.runtime.find(ownerOf(caller), taskId);
    return (await this.#outbox.subscriptions(taskId)).map(({ webhook }) => webhook);
  }

  async delete(taskId: string, id: string, { caller }: RequestContext): Promise<void> {
    await this.#services.runtime.find(ownerOf(caller), taskId);
    const subscription = await this.#outbox.subscription(taskId, id);
    if (!subscription) return;
    await this.#outbox.unsubscribe(taskId, id);
    await this.#dispatcher.drop(subscription.delivery);
  }

  stop(): Promise<void> {
    return this.#dispatcher.stop();
  }

  async #deliver(id: string, signal: AbortSignal): Promise<void> {
    const [{ PushSender }, { poster }] = await Promise.all([import("./sender.ts"), import("./post.ts")]);
    this.#post ??= poster(this.#services.slice.shared.allow_private);
    const delivery = await this.#outbox.deliveries.get(id);
    if (delivery)
      await new PushSender(delivery, { ...this.#services, outbox: this.#outbox, post: this.#post, signal }).run();
  }
}
