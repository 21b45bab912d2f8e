import type { ContentfulStatusCode } from "hono/utils/http-status";
import { dispatch, idOf, parseEnvelope, type RpcId } from "../a2a/json-rpc.ts";
import { protocolErrorOf, rpcErrorOf } from "../a2a/protocol-errors.ts";
import { readJson } from "./body.ts";
import { eventStream } from "./event-stream.ts";
import { type App, evidenceOf, onDisconnect, publicError } from "./http-context.ts";
import type { AgentServices } from "./services.ts";

export function a2aRoutes(app: App, { gate, handler, card, logger }: AgentServices): void {
  app.get("/.well-known/agent-card.json", (c) => c.json(card));
  app.get("/.well-known/agent.json", (c) => c.json(card));

  app.post("/", async (c) => {
    let id: RpcId = null;
    try {
      const caller = await gate.admit(evidenceOf(c));
      const body = await readJson(c);
      id = idOf(body);
      const context = { caller, onDisconnect: (listener: () => void) => onDisconnect(c, listener) };
      const outcome = await dispatch(handler, parseEnvelope(body), context);
      if ("result" in outcome) return c.json({ jsonrpc: "2.0", id, result: outcome.result as object });
      return eventStream(outcome.updates, (result) => ({ jsonrpc: "2.0", id, result }));
    } catch (thrown) {
      const error = publicError(thrown, logger);
      const { rpc, http } = protocolErrorOf(error);
      if (http === 401) c.header("www-authenticate", "Bearer");
      // JSON-RPC's own errors travel in a 200; ours are about the HTTP request itself.
      return c.json(
        { jsonrpc: "2.0", id, error: rpcErrorOf(error) },
        (rpc === -http ? http : 200) as ContentfulStatusCode,
      );
    }
  });
}
