/** Who may call a team, and how its agents are reached. */

import * as z from "zod";
import { amount, filePath, httpUrl, oneOrMany, positiveCount, rate } from "../core/schema/values.ts";
import { PERIODS } from "../core/task/quota.ts";

const secret = z.string().min(1);

const group = z.string().min(1);

function howMany(value: object, keys: string[]): number {
  return keys.filter((key) => key in value).length;
}

const oidc = z.strictObject({
  issuer: httpUrl,
  audience: z.string().min(1),
  jwks: httpUrl.optional().describe("By default, the address that the issuer's discovery document gives"),
  scope: z.string().min(1).optional().describe("Scopes or roles that every token must have"),
  groups_claim: z.string().min(1).optional().describe("The claim that lists a person's groups; dots lead into objects"),
  sign_in: z
    .strictObject({
      client_id: z.string().min(1),
      client_secret: secret.optional(),
      params: z
        .record(z.string(), z.string())
        .default({})
        .describe("Added to the provider's address, such as scope or resource"),
    })
    .optional()
    .describe("The console's entry at the provider, to which it sends people to sign in"),
});

export type OidcSettings = z.output<typeof oidc>;

const quota = z.strictObject({
  cost_usd: amount.refine((usd) => usd > 0, "Expected an amount above 0. For no quota, leave it out"),
  per: z.enum(PERIODS),
});

const client = z
  .strictObject({
    token: oneOrMany(secret).optional().describe("Sent as a bearer token or as X-API-Key. Each of a list gets in"),
    oidc: oidc.optional(),
    common_name: z.string().min(1).optional().describe("Of a certificate that the agent's tls.client_ca has signed"),
    groups: z.array(group).default([]).describe("The groups that each of its persons is in"),
    admin: z.boolean().default(false),
    quota: quota.optional().describe("What each person may spend on models"),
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
      z.strictObject({ action: z.string().min(1), by: group.optional().describe("The group whose members decide") }),
    ],
    "Expected an action, or { action, by } with the name of one group",
  )
  .transform((rule) => (typeof rule === "string" ? { action: rule, by: undefined } : rule));

const notify = z
  .strictObject({
    url: httpUrl.refine(
      (url) => !/^\w+:\/\/[^/?#]*@/.test(url),
      "Leave credentials out: the signature proves the sender",
    ),
    secret: secret.describe("Signs each request, as Standard Webhooks says"),
  })
  .optional()
  .describe("An address that is told when an approval waits for a group");

export type NotifySettings = NonNullable<z.output<typeof notify>>;

const pageOrigin = z
  .string()
  .regex(
    /^[a-z][\w+.-]*:\/\/[^\s/?#*@]+\/?$/i,
    "Expected an origin with no path and no *, such as https://app.example.com",
  );

export const accessTeamKeys = {
  clients: z.record(clientName, client).optional(),
  groups: z.array(group).default([]).describe("Groups that no client is in, such as those that `identify` gives"),
  policy: filePath.optional().describe("A file of rules that allow, deny or ask before each action of every agent"),
  notify,
  anonymous: z
    .enum(["local", "anyone"])
    .optional()
    .describe(
      "Who gets in with no credentials. By default the account that started the team does, unless there are clients",
    ),
  origins: z.array(pageOrigin).default([]).describe("The origins of the web pages that may use /mcp, /v1 and /chat"),
  allow_private: z.array(z.string()).default([]).describe("Private hosts and ranges that callers and models may name"),
};

export const accessAgentKeys = {
  expose: z.boolean().default(false).describe("Clients may call this agent directly, as they may the entry"),
  host: z.string().min(1).default("127.0.0.1"),
  public_url: httpUrl.optional(),
  tls: z
    .strictObject({
      cert: filePath,
      key: filePath,
      ca: filePath.optional().describe("The authority that its callers trust, unless the system does"),
      client_ca: filePath.optional().describe("The authority that signs clients' certificates"),
    })
    .optional(),
  retired_keys: z.array(filePath).default([]).describe("Public keys that it once had, whose verdicts stay valid"),
  approve: z
    .array(approvalRule)
    .default([])
    .describe("Tools, steps and peers that need the person's approval, or a group's"),
  notify,
  max_queued: positiveCount
    .default(10_000)
    .describe("How many tasks of one owner may wait before its new ones are refused"),
};

const auth = z
  .strictObject({
    token: secret.optional(),
    api_key: secret.optional(),
    header: z
      .string()
      .regex(/^[\w-]+$/, "Expected the name of an HTTP header")
      .default("X-API-Key")
      .describe("Where api_key is sent"),
    oauth: z
      .strictObject({
        token_url: httpUrl,
        client_id: z.string().min(1),
        client_secret: secret,
        scope: z.string().optional(),
        audience: z.string().optional(),
      })
      .optional(),
    cert: filePath.optional(),
    key: filePath.optional(),
    ca: filePath.optional().describe("The authority that signed the agent's certificate, unless the system trusts it"),
  })
  .refine((value) => howMany(value, ["token", "oauth"]) < 2, "Give token or oauth, not both")
  .refine((value) => howMany(value, ["cert", "key"]) !== 1, "A client certificate needs both cert and key");

export type ForeignAuth = z.output<typeof auth>;

/** How a `url:` agent is called. */
export const foreignAccessKeys = {
  auth: auth.optional(),
  signed_by: filePath.optional().describe("The public key, as PEM or JWK, that must have signed its card"),
};
