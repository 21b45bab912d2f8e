import { type App, credentialsOf, PRIVATE } from "./http/context.ts";
import type { AgentServices } from "./services.ts";

/** A person's own memory. Every agent serves these, since one that clients may not call remembers them too. */
export function memoryRoutes(app: App, { gate, runtime }: AgentServices): void {
  app.get("/memory", async (c) => {
    const { person } = await gate.admitPerson(credentialsOf(c));
    return Response.json({ entries: await runtime.memories.list(person) }, PRIVATE);
  });

  app.delete("/memory", async (c) => {
    const { person } = await gate.admitPerson(credentialsOf(c));
    const key = new URL(c.req.url).searchParams.get("key") ?? undefined;
    return Response.json({ erased: await runtime.memories.erase(person, key) });
  });
}
