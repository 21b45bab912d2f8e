import * as z from "zod";
import { TeamError } from "../core/errors.ts";
import { readJson } from "./http/body.ts";
import type { App } from "./http/context.ts";
import type { AgentServices } from "./services.ts";

const ERASURE = z.strictObject({
  id: z.string(),
  person: z.string(),
  runs: z.array(z.string()).optional(),
  at: z.number(),
});

/** The operator has found out who asks, and what they may erase. */
export function erasureRoutes(app: App, { eraser }: AgentServices): void {
  app.get("/operator/runs/:run/person", async (c) => Response.json(await eraser.personOf(c.req.param("run"))));

  for (const step of ["list", "stop", "finish"] as const) {
    app.post(`/operator/erasures/${step}`, async (c) => {
      const erasure = ERASURE.safeParse(await readJson(c)).data;
      if (!erasure) throw new TeamError("invalid_params", "That is no erasure.", { hint: "Use `a2a-team erase`." });
      return Response.json((await eraser[step](erasure)) ?? null);
    });
  }
}
