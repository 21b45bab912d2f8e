import type { Json } from "../json.ts";

export interface MemoryEntry {
  key: string;
  value: Json;
}

/** What one agent remembers of one person, across conversations. Each method is journalled. */
export interface Memory {
  /** Undefined if there is no such key. */
  get<Value extends Json = Json>(key: string): Promise<Value | undefined>;
  set(key: string, value: Json): Promise<void>;
  delete(key: string): Promise<void>;
  /** In the order of the keys. */
  list(prefix?: string): Promise<MemoryEntry[]>;
}
