import { TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { readJson } from "./http/body.ts";
import { type App, credentialsOf, type HttpContext, PRIVATE } from "./http/context.ts";
import type { AgentServices } from "./services.ts";

export async function readApproved(c: HttpContext): Promise<boolean> {
  const body = await readJson(c);
  if (isObject(body) && typeof body.approved === "boolean") return body.approved;
  throw new TeamError("invalid_params", "The body does not say whether it is approved.", {
    hint: 'Send {"approved": true} or {"approved": false}.',
  });
}

/** Every agent has these, exposed or not. Only a client's own credentials open them, and never an agent's token. */
export function approvalRoutes(app: App, { gate, runtime }: AgentServices): void {
  app.get("/approvals", async (c) => {
    const approvals = await runtime.approvals.list(await gate.admitApprover(credentialsOf(c)));
    return Response.json({ approvals }, PRIVATE);
  });

  app.post("/approvals/:id", async (c) => {
    const credentials = credentialsOf(c);
    const approver = await gate.admitApprover(credentials);
    // Any site can have a browser post a form with the approver's cookie, but not under this content type.
    if (credentials.signedIn && !/^application\/json\s*(;|$)/i.test(credentials.header("content-type") ?? "")) {
      throw new TeamError("content_type_not_supported", "A signed-in person's decision has to be sent as JSON.", {
        hint: "Set the header `Content-Type: application/json`.",
      });
    }
    return c.json(await runtime.approvals.decide(c.req.param("id"), approver, await readApproved(c)));
  });
}
