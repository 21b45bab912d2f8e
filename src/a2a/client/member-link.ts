import type { AgentCard, StreamResponse, WireTask } from "../../core/task/wire.ts";
import { EXTENSION } from "../../core/task/wire.ts";
import { ignore } from "../../core/waiting.ts";
import { skillsOf } from "../card.ts";
import type { ConnectionSettings } from "./connection.ts";
import { httpFailure } from "./failures.ts";
import { readJson, type Sender, sendToPeer } from "./http.ts";
import { httpTransport } from "./http-transport.ts";
import { jsonRpcBinding } from "./json-rpc-binding.ts";
import type { Link } from "./transport.ts";

const CAPABILITIES = { streaming: true, push: true, dropsRepeats: true };
const HEADERS = { "a2a-version": "1.0", "a2a-extensions": EXTENSION };

/** One of the team's own agents: A2A 1.0 over JSON-RPC, with nothing to discover, translate or distrust. */
export function memberLink({ name: peer, url, tls, portKeys, verifyCard }: ConnectionSettings): Link {
  const sender: Sender = (request, exchange) =>
    sendToPeer(request, exchange, { credentials: exchange.credentials, tls, portKeys });
  const options = { peer, send: sender, maxBytes: Infinity };
  const transport = httpTransport(jsonRpcBinding({ peer, url: new URL(url), headers: HEADERS }), options);
  return {
    capabilities: () => CAPABILITIES,
    request(operation, exchange, onUpdate) {
      const isBare = operation.method === "GetTask" || operation.method === "CancelTask";
      return transport(operation, exchange, (result) =>
        onUpdate(isBare ? { task: result as WireTask } : (result as StreamResponse)),
      );
    },
    async describe(exchange) {
      const address = new URL(`${url.replace(/\/$/, "")}/.well-known/agent-card.json`);
      const response = await sender({ url: address, method: "GET", headers: HEADERS }, exchange);
      const card = (await readJson(response, options)) as AgentCard | undefined;
      if (response.statusCode !== 200 || !card) throw httpFailure(peer, response.statusCode ?? 0);
      await verifyCard?.(card);
      let fullest = card;
      if (card.capabilities.extendedAgentCard) {
        await transport({ method: "GetExtendedAgentCard", params: {} }, exchange, (result) => {
          fullest = result as AgentCard;
          return true;
        }).catch(ignore);
      }
      return { description: card.description, skills: skillsOf(fullest) };
    },
  };
}
