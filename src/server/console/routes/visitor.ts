import { hasCode } from "../../../core/errors.ts";
import type { App } from "../../http/context.ts";
import type { Visitor } from "../api.ts";
import { callerOf } from "../caller.ts";
import type { SignInServices } from "./sign-in.ts";

export interface VisitorServices extends SignInServices {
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
    const providers = [...services.providers()].map(([name, { issuer }]) => ({
      client: name,
      host: new URL(issuer).host,
    }));
    return c.json({ team, takesTokens, admitsLocal, providers, client } satisfies Visitor);
  });
}
