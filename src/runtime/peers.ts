import type { Connection } from "../a2a/client/connection.ts";
import type { Peer } from "../core/agent/agent.ts";
import { sha256 } from "../core/ids.ts";
import type { Records } from "../store/store.ts";
import type { Attempt } from "./attempt/attempt.ts";

const SPACE = "peers";
const FRESH_MS = 30_000;
const UNHEALTHY_FRESH_MS = 1000;
/** How often a set of cards that is still in use is stored again, which keeps it from being pruned. */
const RENEW_MS = 60_000;
const CARD_TIMEOUT_MS = 3000;

interface Entry {
  connection: Connection;
  /** The last card that was read, or what the team file says until one is. */
  peer: Peer;
  /** Whether `peer` is good enough to use while its card is being read. */
  known: boolean;
  freshUntil: number;
  /** After this, new tasks are not told of it. */
  listedUntil: number;
  reading?: Promise<void> | undefined;
}

/** The agents that this one may call, with their cards. */
export class Peers {
  readonly #entries = new Map<string, Entry>();
  readonly #records: Records;
  /** The set of cards that was stored last. A set is kept once, however many tasks saw it. */
  #stored = { digest: "", usedUntil: 0 };
  /** Runs before each task's cards are read, so that agents can join and leave while this one runs. */
  refresh: (() => Promise<void>) | undefined;

  constructor(records: Records) {
    this.#records = records;
  }

  add(connection: Connection, declared: Peer): void {
    // An agent that the team file does not describe may describe itself.
    const known = connection.member && declared.description !== declared.name;
    const entry = { connection, peer: declared, known, freshUntil: 0, listedUntil: Infinity };
    this.#entries.set(connection.name, entry);
  }

  /** A task that has seen the peer can still call it after this time. */
  listUntil(name: string, time: number): void {
    const entry = this.#entries.get(name);
    if (entry) entry.listedUntil = time;
  }

  remove(name: string): void {
    this.#entries.delete(name);
  }

  connection(name: string): Connection | undefined {
    return this.#entries.get(name)?.connection;
  }

  /** The cards as the task first saw them, so that a replay makes the same choices. */
  async frozenFor(attempt: Attempt): Promise<Peer[]> {
    await this.refresh?.();
    const frozen = attempt.view.peersDigest && (await this.#records.get(SPACE, attempt.view.peersDigest));
    if (frozen) return JSON.parse(frozen);
    if (this.#entries.size === 0 && !this.refresh) return [];
    const listed = [...this.#entries.values()].filter(({ listedUntil }) => listedUntil > Date.now());
    const json = JSON.stringify(await Promise.all(listed.map((entry) => current(entry))));
    const digest = sha256(json);
    if (digest !== this.#stored.digest || Date.now() > this.#stored.usedUntil) {
      const usedUntil = Date.now() + RENEW_MS;
      await this.#records.share(SPACE, digest, json, usedUntil);
      this.#stored = { digest, usedUntil };
    }
    attempt.append({ type: "peers_frozen", digest });
    return JSON.parse(json);
  }
}

async function current(entry: Entry): Promise<Peer> {
  if (Date.now() >= entry.freshUntil) entry.reading ??= read(entry);
  if (!entry.known || entry.peer.healthy === false) await entry.reading;
  return entry.peer;
}

async function read(entry: Entry): Promise<void> {
  try {
    const { description, skills } = await entry.connection.describe(AbortSignal.timeout(CARD_TIMEOUT_MS));
    entry.peer = { name: entry.peer.name, description, skills, healthy: true };
    entry.freshUntil = Date.now() + FRESH_MS;
  } catch {
    entry.peer = { ...entry.peer, healthy: false };
    entry.freshUntil = Date.now() + UNHEALTHY_FRESH_MS;
  }
  entry.known = true;
  entry.reading = undefined;
}
