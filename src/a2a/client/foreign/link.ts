import type { Peer } from "../../../core/agent/agent.ts";
import { hasCode } from "../../../core/errors.ts";
import { RemoteTask } from "../../../core/task/remote-task.ts";
import type { Message, StreamResponse } from "../../../core/task/wire.ts";
import { ignore } from "../../../core/waiting.ts";
import type { ConnectionSettings } from "../connection.ts";
import { NOBODY_THERE } from "../failures.ts";
import type { Capabilities, Exchange, Link, OnResult, Operation } from "../transport.ts";
import { rawTransport, transportFor } from "./dialects.ts";
import { type Discovered, describeCard, discover } from "./discovery.ts";
import { OriginPolicy } from "./origin-policy.ts";
import type { Route } from "./routes.ts";

const CARD_FRESH_MS = 5 * 60_000;
/** After any of these the peer has done nothing, so another route may be tried with the same message. */
const WRONG_VERSION = ["method_not_found", "version_not_supported", "invalid_request"];
const WRONG_ADDRESS = [...NOBODY_THERE, "peer_not_a2a", "address_not_allowed", "package_missing"];

/** JSON-RPC's versions share one endpoint, whereas REST's differ in their paths. */
function endpointOf({ url, binding, version }: Route): string {
  return `${url} ${binding === "JSONRPC" ? binding : binding + version}`;
}

/** Anyone's agent. Its card says how it might be reached, and the first route that answers is kept. */
export class ForeignLink implements Link {
  readonly #settings: ConnectionSettings;
  readonly #origins: OriginPolicy;
  #known: (Discovered & { at: number }) | undefined;
  #proven: string | undefined;

  constructor(settings: ConnectionSettings) {
    this.#settings = settings;
    this.#origins = new OriginPolicy(settings);
  }

  async describe(exchange: Exchange): Promise<Omit<Peer, "name">> {
    const { name, tls } = this.#settings;
    const { peer, routes, extended, hasFullerCard } = await this.#discover(exchange);
    const [route] = routes;
    let fullest = peer;
    if (route && hasFullerCard && (Object.keys(exchange.credentials).length > 0 || tls?.cert)) {
      const transport = rawTransport(route, { peer: name, origins: this.#origins, extended });
      await transport({ method: "GetExtendedAgentCard", params: {} }, exchange, (json) => {
        fullest = describeCard(name, json);
        return true;
      }).catch(ignore);
    }
    return fullest;
  }

  async capabilities(exchange: Exchange): Promise<Capabilities> {
    const { capabilities, extended } = await this.#card(exchange);
    return { ...capabilities, dropsRepeats: this.#settings.dropsRepeats ?? extended };
  }

  async request(operation: Operation, exchange: Exchange, onUpdate: OnResult<StreamResponse>): Promise<void> {
    const card = await this.#card(exchange);
    if (operation.method !== "SendMessage" && operation.method !== "SendStreamingMessage") {
      return this.#route(card, operation, exchange, onUpdate);
    }
    const { contexts } = this.#settings;
    const { message, configuration } = operation.params;
    const ours = message.taskId ? undefined : message.contextId;
    const theirs = ours && ((await contexts?.get(ours)) ?? ours);
    let given = "";
    const send = (contextId: Message["contextId"]): Promise<void> => {
      // A run's limits and ids are no business of a peer that does not speak the extension.
      const sent = {
        ...message,
        contextId: contextId || undefined,
        metadata: card.extended ? message.metadata : undefined,
      };
      return this.#route(card, { ...operation, params: { message: sent, configuration } }, exchange, (update) => {
        given ||= new RemoteTask(update).contextId;
        return onUpdate(update);
      });
    };
    try {
      await send(theirs ?? message.contextId);
    } catch (error) {
      // A peer may insist on naming conversations itself.
      if (!theirs || given || !hasCode(error, "invalid_params") || !/context|session/i.test(String(error))) throw error;
      await send(undefined);
    } finally {
      // Stored at each use, which keeps it for as long as the conversation's tasks are kept.
      if (ours && given && given !== ours) await contexts?.set(ours, given);
    }
  }

  async #discover(exchange: Exchange): Promise<Discovered> {
    try {
      const found = await discover(this.#settings, this.#origins, exchange);
      this.#known = { ...found, at: Date.now() };
      return found;
    } catch (error) {
      if (!exchange.signal.aborted) this.#known = undefined;
      throw error;
    }
  }

  async #card(exchange: Exchange): Promise<Discovered> {
    return this.#known && Date.now() - this.#known.at < CARD_FRESH_MS ? this.#known : this.#discover(exchange);
  }

  async #route(
    { routes, extended }: Discovered,
    operation: Operation,
    exchange: Exchange,
    onUpdate: OnResult<StreamResponse>,
  ): Promise<void> {
    const context = { peer: this.#settings.name, origins: this.#origins, extended };
    const proven = routes.filter((route) => JSON.stringify(route) === this.#proven);
    // On a proven route, a missing method for a task means only that the peer lacks it.
    const isCertain = proven.length > 0 && "id" in operation.params;
    const ruledOut = new Set<string>();
    const failures: unknown[] = [];
    for (const route of isCertain ? proven : new Set([...proven, ...routes])) {
      if (ruledOut.has(endpointOf(route))) continue;
      let answered = false;
      try {
        return await transportFor(route, context)(operation, exchange, (update) => {
          if (!answered) this.#proven = JSON.stringify(route);
          answered = true;
          return onUpdate(update);
        });
      } catch (error) {
        if (answered || !hasCode(error, ...WRONG_VERSION, ...WRONG_ADDRESS)) throw error;
        if (hasCode(error, ...WRONG_ADDRESS)) ruledOut.add(endpointOf(route));
        failures.push(error);
      }
    }
    const [down] = failures.filter((error) => hasCode(error, ...NOBODY_THERE));
    // The peer may come back at another address or in another version.
    if (down || !isCertain) this.#known = undefined;
    if (down) this.#proven = undefined;
    throw failures.find((error) => hasCode(error, "address_not_allowed", ...WRONG_VERSION)) ?? down ?? failures[0];
  }
}
