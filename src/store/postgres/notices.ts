import type pg from "pg";
import { newId } from "../../core/ids.ts";
import { ignore, sleep } from "../../core/waiting.ts";
import { Batch } from "./batch.ts";
import type { Database } from "./database.ts";

const PROBE_MS = 1000;
/** After this many silent probes the connection is taken to be dead, though nothing has closed it. */
const MAX_SILENT_PROBES = 10;
/** A process may die between a commit and its notice, so after this many probes any task may have changed. */
const PROBES_TO_DOUBT = 5;
/** The writes of so long share a notice, but for the first after a quiet spell, which is announced at once. */
const GATHER_MS = 5;

/** A pooler makes up the process id that it greets a client with, since no one server process is that client's. */
async function isPooled(client: pg.Client): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid");
  return rows[0]?.pid !== (client as pg.Client & { processID: number }).processID;
}

/**
 * Tells this process of other processes' writes, by LISTEN and NOTIFY. Where notices do not arrive, as behind
 * a pooler or during an outage, it falls back to saying each second that any task may have changed.
 *
 * A notice follows its commit and is no part of it, since NOTIFY holds a lock on the whole server until its
 * transaction is synced.
 */
export class Notices {
  readonly #db: Database;
  readonly #self = newId();
  readonly #listeners: ((taskId?: string) => void)[] = [];
  readonly #outgoing = new Batch((ids: string[]) =>
    this.#notify(ids)
      .then(() => sleep(GATHER_MS))
      .then(() => []),
  );
  #client: pg.Client | undefined;
  #timer: NodeJS.Timeout | undefined;
  #probes = 0;
  #silentProbes = 0;
  #pooled = false;

  constructor(db: Database) {
    this.#db = db;
  }

  announce(ids: readonly string[]): void {
    for (const id of ids) void this.#outgoing.add(id);
  }

  subscribe(listener: (taskId?: string) => void): void {
    if (this.#listeners.push(listener) > 1) return;
    this.#timer = setInterval(() => this.#probe(), PROBE_MS).unref();
    void this.#listen();
  }

  tell(taskId?: string): void {
    for (const listener of this.#listeners) listener(taskId);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#drop(this.#client);
    await this.#outgoing.idle();
  }

  async #notify(ids: readonly string[]): Promise<void> {
    await this.#db.query("SELECT pg_notify($1, $2)", [this.#db.name, [this.#self, ...ids].join(" ")]).catch(ignore);
  }

  async #listen(): Promise<void> {
    const client = this.#db.client();
    this.#client = client;
    client.on("error", () => this.#drop(client));
    client.on("notification", ({ payload = "" }) => {
      const [sender, ...ids] = payload.split(" ");
      this.#silentProbes = 0;
      if (sender !== this.#self) for (const id of ids) this.tell(id);
    });
    try {
      await client.connect();
      // Through a pooler, LISTEN would stay on a server connection that others use, and deliver nothing here.
      this.#pooled = await isPooled(client);
      if (this.#pooled) this.#drop(client);
      else await client.query(`LISTEN ${this.#db.schema}`);
      // Whatever was written before this moment went unannounced.
      this.tell();
    } catch {
      this.#drop(client);
    }
  }

  #drop(client: pg.Client | undefined): void {
    if (this.#client === client) this.#client = undefined;
    client?.end().catch(ignore);
  }

  /** Announces nothing, only to hear it come back. A busy channel needs no probe. */
  #probe(): void {
    if (this.#pooled) {
      this.tell();
      return;
    }
    this.#probes += 1;
    this.#silentProbes += 1;
    if (this.#silentProbes % MAX_SILENT_PROBES === 0) this.#drop(this.#client);
    if (!this.#client) void this.#listen();
    if (this.#silentProbes > 2 || this.#probes % PROBES_TO_DOUBT === 0) this.tell();
    if (this.#silentProbes >= 2) void this.#notify([]);
  }
}
