import { ownerOf } from "../core/task/owner.ts";
import { putRating } from "../store/ratings.ts";
import { readJson } from "./http/body.ts";
import { type App, credentialsOf, PRIVATE } from "./http/context.ts";
import type { AgentServices } from "./services.ts";

/** A person's own quota, and their word on a run of theirs, at an agent where runs begin. */
export function usageRoutes(app: App, { gate, runtime }: AgentServices): void {
  const { accounts } = runtime;
  if (!accounts) return;

  app.get("/quota", async (c) => {
    const { person } = await gate.admitPerson(credentialsOf(c));
    return Response.json({ quota: await accounts.stateOf(person) }, PRIVATE);
  });

  app.put("/runs/:run/rating", async (c) => {
    const { id } = await runtime.find(ownerOf(await gate.admitPerson(credentialsOf(c))), c.req.param("run"));
    return Response.json(await putRating(runtime.log.store.records, id, await readJson(c)));
  });
}
