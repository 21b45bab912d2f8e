/** Who may call a team, and how its agents are reached. */

import * as z from "zod";
import { amount, filePath, httpUrl, oneOrMany, positiveCount, rate } from "../core/schema/values.ts";
import { PERIODS } from "../core/task/quota.ts";

const secret = z.string().min(1);

const token = secret.refine(
  (text) => !/[^\t -~\u0080-\u00ff]/.test(text),
  "A token travels in an HTTP header, which cannot hold Hangul, line breaks or the like. Make one with `openssl rand -hex 32`",
);

const group = z.string().min(1);

function howMany(value: object, keys: string[]): number {
  return keys.filter((key) => key in value).length;
}

const oidc = z.strictObject({
  issuer: httpUrl.describe("The identity provider's address, as its tokens give it"),
  audience: z.string().min(1).describe("The audience that every token must name"),
  jwks: httpUrl
    .optional()
    .describe("The address of the provider's keys; by default, the one in its discovery document"),
  scope: z.string().min(1).optional().describe("Scopes or roles that every token must have"),
  groups_claim: z.string().min(1).optional().describe("The claim that lists a person's groups; dots lead into objects"),
  sign_in: z
    .strictObject({
      client_id: z.string().min(1).describe("The console's client id there"),
      client_secret: secret.optional().describe("Its secret, if the provider gave it one"),
      params: z
        .record(z.string(), z.string())
        .default({})
        .describe("Added to the provider's address, such as scope or resource"),
    })
    .optional()
    .describe("The console's registration at the provider, to which it sends people to sign in"),
});

export type OidcSettings = z.output<typeof oidc>;

const quota = z.strictObject({
  cost_usd: amount
    .refine((usd) => usd > 0, "Expected an amount above 0. For no quota, leave it out")
    .describe("How many US dollars in each period"),
  per: z.enum(PERIODS).describe("The period, in UTC. A week starts on Monday"),
});

const client = z
  .strictObject({
    token: oneOrMany(token)
      .optional()
      .describe("A secret, sent as a bearer token or as X-API-Key. Each of a list gets in"),
    oidc: oidc.optional().describe("Lets in the people who have a token of this identity provider"),
    common_name: z
      .string()
      .min(1)
      .optional()
      .describe("Lets in a certificate of this name that the agent's `tls.client_ca` has signed"),
    groups: z.array(group).default([]).describe("The groups that each of its persons is in"),
    admin: z.boolean().default(false).describe("May upload documents in the console, and erase anyone's runs"),
    quota: quota.optional().describe("What each person may spend on models; by default, any amount. See docs/usage.md"),
    rate: rate.prefault({ count: 100_000, per: "1m" }).describe("How many requests each person may send in so long"),
  })
  .refine(
    (value) => howMany(value, ["token", "oidc", "common_name"]) === 1,
    "A client has exactly one of token, oidc and common_name",
  );

export type ClientSettings = z.output<typeof client>;

const clientName = z
  .string()
  .regex(/^[^/\p{Surrogate}]{1,100}$/u, "Expected a name of at most 100 whole characters, with no /");

export type Anonymous = "local" | "anyone" | undefined;

/** Who gets in without being one of the `clients`. */
export function anonymousOf({
  clients,
  anonymous,
}: {
  clients?: object | undefined;
  anonymous?: Anonymous;
}): Anonymous {
  return anonymous ?? (clients ? undefined : "local");
}

const approvalRule = z
  .union(
    [
      z.string().min(1),
      z.strictObject({
        action: z.string().min(1).describe("The name of a tool, step or peer, in which `*` stands for any text"),
        by: group.optional().describe("The group whose members decide; by default, the person who asked decides"),
      }),
    ],
    "Expected an action, or { action, by } with the name of one group",
  )
  .transform((rule) => (typeof rule === "string" ? { action: rule, by: undefined } : rule));

const notify = z
  .strictObject({
    url: httpUrl
      .refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url), "Leave credentials out: the signature proves the sender")
      .describe("The address that gets a POST"),
    secret: secret.describe("Signs each request, as Standard Webhooks says"),
  })
  .optional()
  .describe(
    "An address that is told when an approval waits for a group. An agent may have its own. See docs/approvals.md",
  );

export type NotifySettings = NonNullable<z.output<typeof notify>>;

const pageOrigin = z
  .string()
  .regex(
    /^[a-z][\w+.-]*:\/\/[^\s/?#*@]+\/?$/i,
    "Expected an origin with no path and no *, such as https://app.example.com",
  );

export const accessTeamKeys = {
  clients: z
    .record(clientName, client)
    .optional()
    .describe(
      "Who may call the team, by name, each with one of `token`, `oidc` and `common_name`; by default, only your account. See docs/access.md",
    ),
  groups: z
    .array(group)
    .default([])
    .describe("Groups besides those of the clients, such as those that `identify` gives. See docs/approvals.md"),
  policy: filePath
    .optional()
    .describe("A file of rules that allow, deny or ask before each action of every agent. See docs/policy.md"),
  notify,
  anonymous: z
    .enum(["local", "anyone"])
    .optional()
    .describe(
      "Who gets in with no credentials. By default the account that started the team does, unless there are clients",
    ),
  origins: z
    .array(pageOrigin)
    .default([])
    .describe("The origins of the web pages that may use /mcp, /v1 and /chat. See docs/doors.md"),
  allow_private: z
    .array(z.string())
    .default([])
    .describe("Private hosts and ranges that callers and models may name. See docs/security.md"),
};

export const accessAgentKeys = {
  expose: z.boolean().default(false).describe("Clients may call this agent directly, as they may the entry"),
  host: z.string().min(1).default("127.0.0.1").describe("The address it listens on. See docs/access.md"),
  public_url: httpUrl.optional().describe("The address at which others reach it; by default, its host and port"),
  tls: z
    .strictObject({
      cert: filePath.describe("Its certificate, as PEM"),
      key: filePath.describe("The certificate's private key"),
      ca: filePath.optional().describe("The authority that its callers trust, unless the system does"),
      client_ca: filePath.optional().describe("The authority that signs clients' certificates"),
    })
    .optional()
    .describe("Serves HTTPS"),
  retired_keys: z.array(filePath).default([]).describe("Public keys that it once had, whose verdicts stay valid"),
  approve: z
    .array(approvalRule)
    .default([])
    .describe("Tools, steps and peers that need a yes first, each a name or `{ action, by }`. See docs/approvals.md"),
  notify,
  max_queued: positiveCount
    .default(10_000)
    .describe("How many tasks of one person may wait before their new ones are refused. See docs/security.md"),
};

const auth = z
  .strictObject({
    token: token.optional().describe("Sent as a bearer token"),
    api_key: secret.optional().describe("Sent in the header that `header` names"),
    header: z
      .string()
      .regex(/^[\w-]+$/, "Expected the name of an HTTP header")
      .default("X-API-Key")
      .describe("The header for `api_key`"),
    oauth: z
      .strictObject({
        token_url: httpUrl.describe("The provider's token endpoint"),
        client_id: z.string().min(1).describe("This team's client id there"),
        client_secret: secret.describe("That client's secret"),
        scope: z.string().optional().describe("The scopes to ask for"),
        audience: z.string().optional().describe("The audience to ask for"),
      })
      .optional()
      .describe("Gets access tokens with OAuth client credentials"),
    cert: filePath.optional().describe("A client certificate to present, as PEM"),
    key: filePath.optional().describe("That certificate's private key"),
    ca: filePath.optional().describe("The authority that signed the agent's certificate, unless the system trusts it"),
  })
  .refine((value) => howMany(value, ["token", "oauth"]) < 2, "Give token or oauth, not both")
  .refine((value) => howMany(value, ["cert", "key"]) !== 1, "A client certificate needs both cert and key");

export type ForeignAuth = z.output<typeof auth>;

/** How a `url:` agent is called. */
export const foreignAccessKeys = {
  auth: auth.optional().describe("The credentials that it is called with"),
  signed_by: filePath.optional().describe("The public key, as PEM or JWK, that must have signed its card"),
};
