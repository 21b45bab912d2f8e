import type { MemoryEntry } from "../../../core/agent/memory.ts";
import type { App } from "../../http/context.ts";
import type { Remembered } from "../api.ts";
import { type Authenticating, askEach, callerOf, type Operating, tokenOf } from "../caller.ts";
import type { Entry } from "../relay.ts";

export interface MemoryServices extends Authenticating, Operating {
  entry: Entry;
  memory(agent: string, token: string | undefined): Promise<MemoryEntry[]>;
  eraseMemory(agent: string, token: string | undefined, key: string | undefined): Promise<string[]>;
}

/** Asked with the person's own token: the operator's opens nobody's memory. */
export function memoryRoutes(app: App, services: MemoryServices): void {
  app.get("/api/memory", async (c) => {
    const token = tokenOf(c, services.entry, await callerOf(c, services));
    const { answers, silent } = await askEach(services.served(), (agent) => services.memory(agent, token));
    const entries = [...answers].flatMap(([agent, own]) => own.map((entry) => ({ agent, ...entry })));
    return Response.json({ entries, silent } satisfies Remembered);
  });

  app.delete("/api/agents/:agent/memory", async (c) => {
    const token = tokenOf(c, services.entry, await callerOf(c, services));
    return c.json(await services.eraseMemory(c.req.param("agent"), token, c.req.query("key")));
  });
}
