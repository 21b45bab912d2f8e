import * as z from "zod";
import type { Provider, Tokens } from "../../../access/sign-in.ts";
import { hasCode, TeamError } from "../../../core/errors.ts";
import { readBytes } from "../../http/body.ts";
import type { App, HttpContext } from "../../http/context.ts";
import { jsonOf } from "../../http/parse-json.ts";
import type { Authenticating } from "../caller.ts";

const MAX_BYTES = 100_000;

const home = z.url({ protocol: /^https?$/ });
const attempt = z.object({ home, state: z.string(), nonce: z.string(), verifier: z.string() });

export interface SignInServices extends Authenticating {
  /** By the name of the client. */
  providers(): Map<string, Provider>;
}

type Flow = typeof import("../../../access/sign-in.ts");

/** The page may reach no other address, so it speaks to the provider through these. They keep nothing. */
export function signInRoutes(app: App, services: SignInServices): void {
  function step<Body>(
    name: string,
    schema: z.ZodType<Body>,
    take: (flow: Flow, at: Provider, body: Body) => Promise<object>,
  ) {
    app.post(`/api/sign-in/:client/${name}`, async (c: HttpContext) => {
      const provider = services.providers().get(c.req.param("client") ?? "");
      const { data } = schema.safeParse(jsonOf(await readBytes(c, MAX_BYTES)));
      if (!provider || !data)
        throw new TeamError("invalid_params", "This is no sign-in of this team.", { hint: "Reload the page." });
      const flow = await import("../../../access/sign-in.ts");
      return c.json(
        await take(flow, provider, data).catch((error) => Promise.reject(flow.signInFailure(provider.issuer, error))),
      );
    });
  }

  /** A token that the team refuses would only send the person round again. */
  async function accepted<Given extends Pick<Tokens, "token">>(tokens: Given): Promise<Given> {
    const header = (name: string): string | undefined =>
      name === "authorization" ? `Bearer ${tokens.token}` : undefined;
    await services.authenticate({ header, isOwnAccount: async () => false }).catch((error: unknown) => {
      if (!hasCode(error, "unauthenticated")) throw error;
      throw new Error("the team does not take the access token that it gave, and the team's log says why");
    });
    return tokens;
  }

  step("begin", z.object({ home, afresh: z.boolean() }), (flow, at, body) => flow.begin(at, body.home, body.afresh));
  step("finish", z.object({ attempt, query: z.string() }), (flow, at, body) =>
    flow.finish(at, body.attempt, body.query).then(accepted),
  );
  step("renew", z.object({ refreshToken: z.string() }), (flow, at, body) =>
    flow.renew(at, body.refreshToken).then(accepted),
  );
}
