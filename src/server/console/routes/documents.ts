import { ANYONE } from "../../../access/clients.ts";
import { readBytes } from "../../http/body.ts";
import type { App, HttpContext } from "../../http/context.ts";
import { type Authenticating, adminOf, callerOf, type Operating } from "../caller.ts";

const PATH = "/api/agents/:agent/documents";

/** These alone are passed on, so that no request says for itself who is looking. */
function queryOf(c: HttpContext, ...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, c.req.query(name) ?? ""]));
}

export function documentRoutes(app: App, services: Authenticating & Operating): void {
  app.get(PATH, async (c) => {
    const caller = await callerOf(c, services);
    // A team that answers anyone does not mean to publish the names of its files.
    if (caller === ANYONE) return c.json(null);
    const query = queryOf(c, "search", "only", "from");
    return Response.json(await services.operate(c.req.param("agent"), "documents/list", caller, { query }));
  });

  app.put(PATH, async (c) => {
    const admin = await adminOf(c, services, "add documents");
    const request = { method: "POST", query: queryOf(c, "name", "replace", "more"), body: await readBytes(c) } as const;
    return Response.json(await services.operate(c.req.param("agent"), "documents", admin, request));
  });

  app.delete(PATH, async (c) => {
    const admin = await adminOf(c, services, "remove documents");
    const request = { method: "DELETE", query: queryOf(c, "name") } as const;
    return Response.json(await services.operate(c.req.param("agent"), "documents", admin, request));
  });
}
