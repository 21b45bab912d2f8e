/** The agents that have registered as peers. They are kept in the store, so that every replica sees the same. */

import { hkdfSync } from "node:crypto";
import { compactDecrypt } from "jose/jwe/compact/decrypt";
import { CompactEncrypt } from "jose/jwe/compact/encrypt";
import * as z from "zod";
import { connect } from "../a2a/client/connect.ts";
import type { Connection, Contexts } from "../a2a/client/connection.ts";
import { resolveAllowed } from "../access/outbound.ts";
import { bearer } from "../access/peer-credentials.ts";
import type { Slice } from "../config/slice.ts";
import { messageOf, TeamError } from "../core/errors.ts";
import { name as agentName, httpUrl } from "../core/schema/values.ts";
import type { Peers } from "../runtime/peers.ts";
import type { Records } from "../store/store.ts";

const SPACE = "registry";
const CONTEXT_SPACE = "registry-contexts";
const MAX_AGENTS = 100;
const CARD_TIMEOUT_MS = 5000;
/** A silent agent gets no new work, but stays callable this long for the tasks that have counted on it. */
const KEPT_MS = 86_400_000;

const address = z.strictObject({
  url: httpUrl.refine(
    (url) => URL.canParse(url) && url.length <= 2000,
    "Expected an address of at most 2000 characters",
  ),
  token: z
    .string()
    .regex(/^[ -~]{1,8000}$/, "Expected a token that fits in an HTTP header")
    .optional(),
});

type Address = z.infer<typeof address>;

/** The address is sealed, since it holds a credential. A new registry token so voids every registration. */
type Stored = { version: 1; name: string; until: number; sealed: string };

function keyOf(name: string): string {
  return name.normalize("NFKC").toLowerCase();
}

function parsed<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new TeamError("invalid_params", z.prettifyError(error), {
    hint: 'Send PUT /registry/NAME with { "url": "https://...", "token": "optional" }.',
  });
}

export class Registry {
  readonly #slice: Slice;
  readonly #peers: Peers;
  readonly #records: Records;
  readonly #ttlMs: number;
  readonly #key: Uint8Array;
  /** What `peers` has been given, by name. */
  readonly #added = new Map<string, string>();

  constructor(slice: Slice, { token, ttl }: { token: string; ttl: number }, peers: Peers, records: Records) {
    this.#slice = slice;
    this.#peers = peers;
    this.#records = records;
    this.#ttlMs = ttl;
    this.#key = new Uint8Array(hkdfSync("sha256", token, slice.name, SPACE, 32));
  }

  /** A first registration and a heartbeat are the same request, so an agent that has lapsed simply comes back. */
  async register(name: string, body: unknown): Promise<{ name: string; ttlMs: number }> {
    this.#checkName(name);
    const given = parsed(address, body);
    const live = (await this.#stored()).filter(({ until }) => until > Date.now());
    const holder = live.find((stored) => keyOf(stored.name) === keyOf(name));
    const held = holder && (await this.#open(holder));
    if (held && (held.url !== given.url || holder.name !== name)) {
      throw new TeamError("forbidden", `Another agent is registered as ${holder.name}.`, {
        hint: "Pick another name, or try again when that agent has left.",
      });
    }
    if (!holder && live.length >= MAX_AGENTS) {
      throw new TeamError("limit_exceeded", `${MAX_AGENTS} agents are registered, which is the most there can be.`, {
        hint: "Put some of them behind an orchestrator of their own, and register that.",
      });
    }
    const sealed = held && held.token === given.token ? holder.sealed : await this.#admit(name, given);
    await this.#put({ version: 1, name, until: Date.now() + this.#ttlMs, sealed });
    return { name, ttlMs: this.#ttlMs };
  }

  async withdraw(name: string): Promise<void> {
    const stored = (await this.#stored()).find((found) => found.name === name);
    if (stored) await this.#put({ ...stored, until: Math.min(stored.until, Date.now()) });
  }

  /** Brings the peers into line with the store. */
  async refresh(): Promise<void> {
    const kept = new Set<string>();
    for (const stored of await this.#stored()) {
      const { name, until, sealed } = stored;
      if (until + KEPT_MS < Date.now()) await this.#records.delete(SPACE, keyOf(name));
      else if (!this.#isDeclared(name)) {
        const found = this.#added.get(name) === sealed ? undefined : await this.#open(stored);
        if (found) {
          this.#peers.add(this.#connect(name, found), { name, description: name, skills: [] });
          this.#added.set(name, sealed);
        }
        if (this.#added.get(name) !== sealed) continue;
        this.#peers.listUntil(name, until);
        kept.add(name);
      }
    }
    for (const name of this.#added.keys()) {
      if (kept.has(name)) continue;
      this.#peers.remove(name);
      this.#added.delete(name);
    }
  }

  #isDeclared(name: string): boolean {
    const { name: own, peers, leftOut } = this.#slice;
    return [own, ...peers.map(({ edge }) => edge.agent), ...leftOut].some((taken) => keyOf(taken) === keyOf(name));
  }

  #checkName(name: string): void {
    if (!this.#isDeclared(parsed(agentName, name))) return;
    throw new TeamError("forbidden", `The team file declares an agent named ${name}.`, { hint: "Pick another name." });
  }

  /** The card is read at once, so that the agent hears of a wrong address, and no person's request does. */
  async #admit(name: string, given: Address): Promise<string> {
    try {
      await resolveAllowed(new URL(given.url).hostname, this.#slice.shared.allow_private);
      await this.#connect(name, given).describe(AbortSignal.timeout(CARD_TIMEOUT_MS));
    } catch (error) {
      if (error instanceof TeamError && error.code === "address_not_allowed") throw error;
      throw new TeamError("invalid_params", `No agent card can be read at that address: ${messageOf(error)}`, {
        hint: "Start the agent first, and give the address at which this one can reach it.",
      });
    }
    const plain = new TextEncoder().encode(JSON.stringify(given));
    return new CompactEncrypt(plain).setProtectedHeader({ alg: "dir", enc: "A256GCM" }).encrypt(this.#key);
  }

  #connect(name: string, { url, token }: Address): Connection {
    const resolve = (hostname: string): Promise<string> => resolveAllowed(hostname, this.#slice.shared.allow_private);
    const contexts: Contexts = {
      get: (ours) => this.#records.get(CONTEXT_SPACE, ours),
      set: (ours, theirs) => this.#records.share(CONTEXT_SPACE, ours, theirs, Date.now()),
    };
    // Checked for each request, since a name may come to stand for another address.
    const headers = async (): Promise<Record<string, string>> => {
      await resolve(new URL(url).hostname);
      return bearer(token);
    };
    return connect({ name, url, member: false, headers, resolve, contexts });
  }

  #open({ sealed }: Stored): Promise<Address | undefined> {
    return compactDecrypt(sealed, this.#key).then(
      ({ plaintext }) => JSON.parse(new TextDecoder().decode(plaintext)),
      () => undefined,
    );
  }

  async #stored(): Promise<Stored[]> {
    return (await this.#records.list(SPACE)).map(({ value }) => JSON.parse(value));
  }

  #put(stored: Stored): Promise<void> {
    return this.#records.put(SPACE, keyOf(stored.name), JSON.stringify(stored));
  }
}
