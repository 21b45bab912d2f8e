import { bearerOf } from "../../access/clients.ts";
import { unauthenticated } from "../../access/refusal.ts";
import { sha256 } from "../../core/ids.ts";
import { type App, credentialsOf } from "../../server/http/context.ts";
import type { LiveTeam } from "./live-team.ts";

export const RELOAD_PATH = "/operator/reload";

/** For whoever can read `token` in the state folder. A GET tells what a POST would change. */
export function reloadRoutes(app: App, live: LiveTeam, token: string): void {
  app.on(["GET", "POST"], RELOAD_PATH, async (c) => {
    if (sha256(bearerOf(credentialsOf(c)) ?? "") !== sha256(token)) throw unauthenticated();
    return Response.json(await (c.req.method === "POST" ? live.reload(c.req.query("all") === "true") : live.drift()));
  });
}
