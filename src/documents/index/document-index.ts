import { setImmediate } from "node:timers/promises";
import { newId } from "../../core/ids.ts";
import type { Backend, Statement } from "./backend.ts";
import { type Entry, type NewPassage, type Scope, SHARED, type StoredPassage, scoped } from "./entry.ts";
import { IDS_OF_A_DOCUMENT, type IdRange, idsOfDocument, PASSAGES_OF_A_SECTION } from "./ids.ts";
import { VectorTable } from "./vector-table.ts";

/** The scope of documents that are being written or removed. That takes many commits, so that none stalls the agent. */
const UNSEEN = "~";
/** A draft that has not grown for this long belongs to a process that died. */
const ABANDONED_MS = 3_600_000;
const PIECE_BYTES = 2 ** 20;
const REMOVED_AT_ONCE = 1000;

const ENTRY = `id, scope, name, stamp, digest, reading, problem, passages, written_at AS "writtenAt", profile`;
const PASSAGE = "CAST(id AS float8) AS id, text, headings, place, repeated";

type Stored<Row, Key extends keyof Row> = Omit<Row, Key> & Record<Key, string>;

export interface Draft {
  add(passages: NewPassage[]): Promise<void>;
  keepOriginal(bytes: Uint8Array): Promise<void>;
}

export type NewEntry = Omit<Entry, "id" | "writtenAt"> & { writtenAt?: number };

export class DocumentIndex {
  readonly vectors: VectorTable;
  readonly #db: Backend;
  readonly #documents: string;
  readonly #passages: string;
  readonly #originals: string;
  #shared: { generation: string; entries: readonly Entry[] } | undefined;

  constructor(db: Backend) {
    this.#db = db;
    this.vectors = new VectorTable(db);
    this.#documents = `${db.prefix}documents`;
    this.#passages = `${db.prefix}passages`;
    this.#originals = `${db.prefix}originals`;
  }

  /** The most recently written first. For the folder it is the same list until any process writes or removes one. */
  async entries(scope: Scope): Promise<readonly Entry[]> {
    if (scope !== SHARED) return this.#entries("scope = $1", scope);
    const generation = await this.#generation();
    if (this.#shared?.generation !== generation)
      this.#shared = { generation, entries: await this.#entries("scope = $1", scope) };
    return this.#shared.entries;
  }

  /** Those of every scope that starts with `prefix`, the folder's aside. */
  ownEntries(prefix = ""): Promise<Entry[]> {
    return this.#entries(`scope NOT IN ('', '${UNSEEN}') AND scope LIKE $1`, `${prefix}%`);
  }

  /** What is being written or removed, and what a process that died has left of that. */
  drafts(): Promise<readonly Entry[]> {
    return this.entries(UNSEEN);
  }

  /** Writes a document. It takes the place of any of its name all at once, when `write` has ended. */
  async put(write: (draft: Draft) => Promise<NewEntry>, draftStamp = ""): Promise<NewEntry> {
    const db = this.#db;
    const insert = `INSERT INTO ${this.#documents} (scope, name, stamp, written_at)
      VALUES ('${UNSEEN}', $1, $2, $3) RETURNING id`;
    const [{ id } = { id: 0 }] = await db.all<{ id: number }>(insert, newId(), draftStamp, Date.now());
    try {
      const entry = await write(this.#draft(id));
      const { scope, name, stamp, digest, reading, problem, passages, writtenAt = Date.now(), profile } = entry;
      const namesake = `scope = $1 AND name = $2 AND EXISTS (SELECT 1 FROM ${this.#documents} WHERE id = $3)`;
      await db.together([
        this.#hide(namesake, scope, name, id),
        [
          `UPDATE ${this.#documents} SET scope = $2, name = $3, stamp = $4, digest = $5, reading = $6, problem = $7,
           passages = $8, written_at = $9, profile = $10 WHERE id = $1`,
          ...[id, scope, name, stamp, digest, reading, problem, passages, writtenAt, JSON.stringify(profile)],
        ],
      ]);
      return entry;
    } catch (error) {
      await db.all(...this.#hide("id = $1", id));
      throw error;
    } finally {
      await this.#sweep();
    }
  }

  async restamp({ id }: Entry, stamp: string): Promise<void> {
    await this.#db.all(`UPDATE ${this.#documents} SET stamp = $2 WHERE id = $1`, id, stamp);
    this.#shared = undefined;
  }

  async remove(entries: readonly Entry[]): Promise<void> {
    if (entries.length === 0) return;
    const ids = JSON.stringify(entries.map(({ id }) => id));
    await this.#db.all(...this.#hide(`id IN (SELECT value FROM ${this.#db.numbers("$1")} listed)`, ids));
    await this.#sweep();
  }

  /** Undefined for a folder's file, and for one that was kept before originals were. */
  async original({ id }: Entry): Promise<Uint8Array | undefined> {
    const pieces: Uint8Array[] = [];
    const sql = `SELECT bytes FROM ${this.#originals} WHERE document = $1 AND piece = $2`;
    for (;;) {
      const [piece] = await this.#db.all<{ bytes: Uint8Array }>(sql, id, pieces.length);
      if (!piece) return pieces.length > 0 ? Buffer.concat(pieces) : undefined;
      pieces.push(piece.bytes);
    }
  }

  /** In reading order. */
  passagesIn([first, last]: IdRange, limit: number): Promise<StoredPassage[]> {
    return this.#read(`${this.#passages} WHERE id BETWEEN $1 AND $2 ORDER BY 1 LIMIT $3`, first, last, limit);
  }

  /** The passages with these ids or, with `wholeSections`, those of the sections that they start. */
  passagesAt(ids: readonly number[], wholeSections = false): Promise<StoredPassage[]> {
    const range = `id BETWEEN value AND value + ${wholeSections ? PASSAGES_OF_A_SECTION - 1 : 0}`;
    const listed = `(SELECT value FROM ${this.#db.numbers("$1")} numbers) listed`;
    return this.#read(`${listed} CROSS JOIN ${this.#passages} WHERE ${range} ORDER BY 1`, JSON.stringify(ids));
  }

  /** How many passages hold each term. */
  frequencies(scopes: readonly Scope[], terms: readonly string[]): Promise<number[]> {
    return this.#db.frequencies(spellingsOf(scopes, terms));
  }

  /** The ids of the passages that hold each term, in all documents or in one. They may be of any in those scopes. */
  postings(scopes: readonly Scope[], terms: readonly string[], limit: number, document?: number): Promise<number[][]> {
    const range: IdRange = document === undefined ? [0, Number.MAX_SAFE_INTEGER] : idsOfDocument(document);
    return this.#db.postings(spellingsOf(scopes, terms), range, limit);
  }

  /** Leaves no byte of the removed documents on the disk. It takes as long as copying the index. */
  async scrub(): Promise<void> {
    await this.#sweep();
    await this.#db.scrub();
  }

  close(): Promise<void> {
    return this.#db.close();
  }

  /** Ids are never used again, so it differs whenever a file of the folder has been written or removed. */
  async #generation(): Promise<string> {
    const sql = `SELECT count(*) || ' ' || coalesce(sum(id), 0) AS generation FROM ${this.#documents} WHERE scope = $1`;
    return (await this.#db.all<{ generation: string }>(sql, SHARED))[0]?.generation ?? "";
  }

  async #entries(condition: string, value: string): Promise<Entry[]> {
    const sql = `SELECT ${ENTRY} FROM ${this.#documents} WHERE ${condition} ORDER BY written_at DESC, id DESC`;
    const rows = await this.#db.all<Stored<Entry, "profile">>(sql, value);
    return rows.map((row) => ({ ...row, profile: JSON.parse(row.profile) }));
  }

  async #read(...[from, ...values]: Statement): Promise<StoredPassage[]> {
    const rows = await this.#db.all<Stored<StoredPassage, "place">>(`SELECT ${PASSAGE} FROM ${from}`, ...values);
    return rows.map((row) => ({ ...row, place: JSON.parse(row.place) }));
  }

  #draft(id: number): Draft {
    const db = this.#db;
    const renew = async (): Promise<void> => {
      const sql = `UPDATE ${this.#documents} SET written_at = $2 WHERE id = $1 AND written_at > 0 RETURNING id`;
      if ((await db.all(sql, id, Date.now())).length === 0) throw new Error("The draft has been removed.");
    };
    return {
      add: async (passages) => {
        await renew();
        const first = id * IDS_OF_A_DOCUMENT;
        await db.addPassages(
          passages.map((row) => ({ ...row, id: first + row.position, place: JSON.stringify(row.place) })),
        );
        await setImmediate();
      },
      keepOriginal: async (bytes) => {
        for (let piece = 0; piece * PIECE_BYTES < bytes.length; piece += 1) {
          const part = bytes.subarray(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES);
          await renew();
          await db.all(`INSERT INTO ${this.#originals} VALUES ($1, $2, $3)`, id, piece, part);
          await setImmediate();
        }
      },
    };
  }

  #hide(...[condition, ...values]: Statement): Statement {
    const hidden = `scope = '${UNSEEN}', name = CAST(id AS text), written_at = 0`;
    return [`UPDATE ${this.#documents} SET ${hidden} WHERE ${condition}`, ...values];
  }

  /** Deletes what is hidden for good. If it is cut off, the next write goes on with it. */
  async #sweep(): Promise<void> {
    const db = this.#db;
    const hidden = `SELECT id FROM ${this.#documents} WHERE scope = '${UNSEEN}' AND written_at < $1`;
    const some = `DELETE FROM ${this.#passages} WHERE id IN
      (SELECT id FROM ${this.#passages} WHERE id BETWEEN $1 AND $2 LIMIT ${REMOVED_AT_ONCE}) RETURNING id`;
    for (const { id } of await db.all<{ id: number }>(hidden, Date.now() - ABANDONED_MS)) {
      while ((await db.all(some, ...idsOfDocument(id))).length > 0) await setImmediate();
      await db.all(`DELETE FROM ${this.#originals} WHERE document = $1`, id);
      await db.all(`DELETE FROM ${this.#documents} WHERE id = $1`, id);
    }
  }
}

function spellingsOf(scopes: readonly Scope[], terms: readonly string[]): string[][] {
  return terms.map((term) => scopes.map((scope) => scoped(scope, term)));
}
