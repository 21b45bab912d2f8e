import type { MemoryEntry } from "../core/agent/memory.ts";
import { TeamError } from "../core/errors.ts";
import type { Json } from "../core/json.ts";
import { Turns } from "../core/waiting.ts";
import type { Receipt, Records } from "./store.ts";

const SPACE = "memory";
const MAX_KEYS = 1000;

/** The name is quoted, so that no person's records begin as another's do. */
function recordOf(person: string, key = ""): string {
  return JSON.stringify(person) + key;
}

/** What one agent remembers of each person. These records belong to no task, so `keep` leaves them. */
export class Memories {
  readonly #records: Records;
  /** One person's writes go in turn, so that each counts the keys of those before it. */
  readonly #turns = new Turns();

  constructor(records: Records) {
    this.#records = records;
  }

  async get(person: string, key: string): Promise<Json | undefined> {
    await this.#turns.ended(person);
    const json = await this.#records.get(SPACE, recordOf(person, key));
    return json === undefined ? undefined : JSON.parse(json);
  }

  async list(person: string, prefix = ""): Promise<MemoryEntry[]> {
    await this.#turns.ended(person);
    const records = await this.#records.list(SPACE, recordOf(person, prefix));
    return records.map(({ key, value }) => ({ key: key.slice(recordOf(person).length), value: JSON.parse(value) }));
  }

  /** Without `json`, deletes the key. */
  write(person: string, key: string, json: string | undefined, receipt: Receipt): Promise<void> {
    return this.#turns.take(person, async () => {
      if (json !== undefined) await this.#requireRoom(person, key);
      await this.#records.writeOnce(SPACE, recordOf(person, key), json, receipt);
    });
  }

  /** Erases one key, or all of the person's, and gives those that there were. */
  async erase(person: string, only?: string): Promise<string[]> {
    const keys = (await this.list(person, only)).map(({ key }) => key).filter((key) => key === (only ?? key));
    await this.delete(person, keys);
    return keys;
  }

  async delete(person: string, keys: readonly string[]): Promise<void> {
    await Promise.all(keys.map((key) => this.#records.delete(SPACE, recordOf(person, key))));
  }

  async #requireRoom(person: string, key: string): Promise<void> {
    if ((await this.#records.count(SPACE, recordOf(person))) < MAX_KEYS) return;
    if ((await this.#records.get(SPACE, recordOf(person, key))) !== undefined) return;
    throw new TeamError("memory_full", `The agent remembers ${MAX_KEYS} keys of this person, and can hold no more.`, {
      hint: "Delete some with task.memory.delete or `a2a-team memory erase KEY`, or keep several facts under one key.",
    });
  }
}
