import { hasCode } from "../../../core/errors.ts";
import type { App } from "../../http/context.ts";
import type { Visitor } from "../api.ts";
import { type Authenticating, callerOf } from "../caller.ts";

export interface VisitorServices extends Authenticating {
  team: string;
  takesTokens: boolean;
  admitsLocal: boolean;
}

export function visitorRoutes(app: App, services: VisitorServices): void {
  app.get("/api/visitor", async (c) => {
    const { team, takesTokens, admitsLocal } = services;
    const caller = await callerOf(c, services).catch((error) =>
      hasCode(error, "unauthenticated") ? null : Promise.reject(error),
    );
    const client = caller && { name: caller.person, admin: !!caller.admin };
    return c.json({ team, takesTokens, admitsLocal, client } satisfies Visitor);
  });
}
