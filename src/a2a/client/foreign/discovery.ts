import * as z from "zod";
import type { Peer } from "../../../core/agent/agent.ts";
import { hasCode, TeamError } from "../../../core/errors.ts";
import { isObject } from "../../../core/json.ts";
import { retryAfterMs } from "../../../core/retry.ts";
import { type AgentCard, EXTENSION } from "../../../core/task/wire.ts";
import { skillsOf } from "../../card.ts";
import { readCard } from "../../legacy/cards.ts";
import type { ConnectionSettings } from "../connection.ts";
import { httpFailure } from "../failures.ts";
import { readJson } from "../http.ts";
import type { Capabilities, Exchange } from "../transport.ts";
import type { OriginPolicy } from "./origin-policy.ts";
import { withoutNulls } from "./replies.ts";
import { type Route, routesOf } from "./routes.ts";

const MAX_CARD_BYTES = 1_000_000;
const WELL_KNOWN = ["agent-card.json", "agent.json"];

export interface Discovered {
  peer: Omit<Peer, "name">;
  capabilities: Omit<Capabilities, "dropsRepeats">;
  /** The card declares our extension. */
  extended: boolean;
  /** There is a fuller card for those with credentials. */
  hasFullerCard: boolean;
  routes: Route[];
}

interface Place {
  url: URL;
  /** The card here may be that of another agent on the same host. */
  shared?: boolean;
}

/** A field of the wrong type counts as absent: a flaw in a card's prose should not put an agent out of reach. */
function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .array(z.unknown())
    .catch([])
    .transform((list) => list.flatMap((entry) => item.safeParse(entry).data ?? []));
}

const text = z.string().catch("");
const flag = z.boolean().catch(false);
const schemas = z.object({ input: z.looseObject({}).optional(), output: z.looseObject({}).optional() });
const skill = z
  .object({
    id: text,
    name: text,
    description: text,
    tags: listOf(z.string()),
    examples: listOf(z.string()).optional(),
  })
  .transform(({ id, name, ...rest }) => ({ id: id || name, name: name || id, ...rest }))
  .refine(({ id }) => id !== "");
const extension = z.object({
  uri: z.string(),
  params: z
    .object({ skills: z.record(z.string(), schemas) })
    .optional()
    .catch(undefined),
});
const cardShape = z.object({
  name: text,
  description: text,
  skills: listOf(skill),
  capabilities: z.object({
    streaming: flag,
    pushNotifications: flag,
    extendedAgentCard: flag,
    extensions: listOf(extension),
  }),
  supportedInterfaces: listOf(
    z.object({ url: z.string(), protocolBinding: text, protocolVersion: text, tenant: text }),
  ),
});

function placesOf(home: URL): Place[] {
  if (home.pathname.endsWith(".json")) return [{ url: home }];
  const path = home.pathname.replace(/\/+$/, "");
  const at = (pathname: string, search = home.search): URL => Object.assign(new URL(home), { pathname, search });
  const under = (prefix: string): URL[] => WELL_KNOWN.map((file) => at(`${prefix}/.well-known/${file}`));
  const [, mount, id] = /^(.*)\/a2a\/([^/]+)$/.exec(path) ?? [];
  // Mastra and LangGraph Server host many agents, each at /a2a/ID.
  const hosted = id
    ? [
        at(`${mount}/.well-known/${id}/agent-card.json`),
        at(`${mount}/.well-known/agent-card.json`, `assistant_id=${id}`),
      ]
    : [];
  const parents = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)).reverse();
  return [
    ...[...under(path), ...hosted.slice(0, 1)].map((url) => ({ url })),
    ...[...hosted.slice(1), ...parents.flatMap(under)].map((url) => ({ url, shared: true })),
    { url: home },
    { url: at(`${path}/v1/card`) },
  ];
}

function isCard(json: unknown): boolean {
  return isObject(json) && typeof json.name === "string" && (!!json.url || !!json.supportedInterfaces || !!json.skills);
}

function leadsTo(home: URL, { supportedInterfaces }: z.output<typeof cardShape>): boolean {
  const folder = (url: URL): string => url.pathname.replace(/\/*$/, "/");
  return supportedInterfaces.some(
    ({ url }) => URL.canParse(url, home.href) && folder(new URL(url, home)).startsWith(folder(home)),
  );
}

export function describeCard(peer: string, json: unknown): Omit<Peer, "name"> {
  const card = cardShape.parse(readCard(withoutNulls(peer, json)));
  return { description: card.description || card.name, skills: skillsOf(card as unknown as AgentCard) };
}

/** Finds the card at the agent's address, wherever servers put it, and reads it whatever its version. */
export async function discover(
  settings: ConnectionSettings,
  origins: OriginPolicy,
  exchange: Exchange,
): Promise<Discovered> {
  const { name: peer, verifyCard } = settings;
  const home = new URL(settings.url);
  let refused: TeamError | undefined;
  for (const { url, shared } of placesOf(home)) {
    const headers = { accept: "application/json", "a2a-version": "1.0" };
    const response = await origins.send({ url, method: "GET", headers }, exchange);
    const { statusCode = 0, headers: received } = response;
    if (statusCode !== 200 || /html|event-stream/i.test(received["content-type"] ?? "")) {
      response.destroy();
      const failure = httpFailure(peer, statusCode, received["content-type"]);
      exchange.retryAfterMs = retryAfterMs(received["retry-after"]);
      if (failure.transient && statusCode !== 500) throw failure;
      if (!hasCode(failure, "peer_not_a2a")) refused ??= failure;
      continue;
    }
    const json = await readJson(response, { peer, maxBytes: MAX_CARD_BYTES });
    if (!isCard(json)) continue;
    const card = cardShape.parse(readCard(withoutNulls(peer, json)));
    if (shared && !leadsTo(home, card)) continue;
    await verifyCard?.(json);
    const { streaming, pushNotifications: push, extendedAgentCard, extensions } = card.capabilities;
    return {
      peer: describeCard(peer, json),
      hasFullerCard: extendedAgentCard,
      capabilities: { streaming, push },
      extended: extensions.some(({ uri }) => uri === EXTENSION),
      routes: routesOf(peer, card.supportedInterfaces, response.from, origins),
    };
  }
  throw (
    refused ??
    new TeamError("card_not_found", `${peer} serves no Agent Card.`, {
      hint: "Give the address under which /.well-known/agent-card.json is found, or that of the card itself.",
    })
  );
}
