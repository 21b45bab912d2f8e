import type { Endpoint } from "../../a2a/handler.ts";
import type { AgentCard } from "../../core/task/wire.ts";
import { StoredWebhooks } from "../push/webhooks.ts";
import type { AgentServices } from "../services.ts";

const TASK_NAMES = "task-names";

/** Signing comes last, since a signature covers the card as it is served. */
async function publish(card: AgentCard, old: boolean, { slice, grant }: AgentServices): Promise<AgentCard> {
  const json = old ? (await import("../../a2a/legacy/cards.ts")).writeCard(card) : card;
  return (await import("../../a2a/card-signature.ts")).signCard(json, slice.name, grant.privateKey);
}

export function createEndpoint(services: AgentServices): Endpoint {
  const { records } = services.runtime.log.store;
  const webhooks = new StoredWebhooks(services);
  services.onStop(() => webhooks.stop());
  const published = new Map<string, Promise<AgentCard>>();
  return {
    tasks: services.handler,
    webhooks,
    card(which, old) {
      const key = `${which} ${old}`;
      const card =
        published.get(key) ?? publish(which === "public" ? services.card : services.extendedCard, old, services);
      published.set(key, card);
      return card;
    },
    taskNames: {
      get: (key) => records.get(TASK_NAMES, key),
      put: (key, value, taskId) => records.put(TASK_NAMES, key, value, taskId),
    },
  };
}
