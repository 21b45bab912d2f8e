import type pg from "pg";
import { newId } from "../../core/ids.ts";
import { ignore } from "../../core/waiting.ts";
import type { Database } from "./database.ts";

const PROBE_MS = 1000;
/** After this many silent probes the connection is taken to be dead, though nothing has closed it. */
const MAX_SILENT_PROBES = 10;

/** A pooler makes up the process id that it greets a client with, since no one server process is that client's. */
async function isPooled(client: pg.Client): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid");
  return rows[0]?.pid !== (client as pg.Client & { processID: number }).processID;
}

/**
 * Tells this process of other processes' writes, by LISTEN and NOTIFY. Where notices do not arrive, as behind
 * a pooler or during an outage, it falls back to saying each second that any task may have changed.
 */
export class Notices {
  readonly #db: Database;
  readonly #self = newId();
  readonly #listeners: ((taskId?: string) => void)[] = [];
  #client: pg.Client | undefined;
  #timer: NodeJS.Timeout | undefined;
  #silentProbes = 0;
  #pooled = false;

  constructor(db: Database) {
    this.#db = db;
  }

  /** An SQL expression that announces writes to these tasks, adding its parameters to `values`. */
  announcement(ids: readonly string[], values: unknown[]): string {
    return `pg_notify($${values.push(this.#db.name)}, $${values.push([this.#self, ...ids].join(" "))})`;
  }

  subscribe(listener: (taskId?: string) => void): void {
    if (this.#listeners.push(listener) > 1) return;
    this.#timer = setInterval(() => this.#probe(), PROBE_MS).unref();
    void this.#listen();
  }

  tell(taskId?: string): void {
    for (const listener of this.#listeners) listener(taskId);
  }

  close(): void {
    clearInterval(this.#timer);
    this.#drop(this.#client);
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
    this.#silentProbes += 1;
    if (this.#silentProbes % MAX_SILENT_PROBES === 0) this.#drop(this.#client);
    if (!this.#client) void this.#listen();
    if (this.#silentProbes > 2) this.tell();
    if (this.#silentProbes < 2) return;
    const values: unknown[] = [];
    this.#db.query(`SELECT ${this.announcement([], values)}`, values).catch(ignore);
  }
}
