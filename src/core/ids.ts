import { createHash, randomUUID } from "node:crypto";
import { stableJson } from "./json.ts";

/** A version 7 UUID. Ids that sort by time keep the store's indexes appending. */
export function newId(): string {
  const now = Date.now();
  const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, "0");
  return `${hex(Math.floor(now / 0x10000), 8)}-${hex(now % 0x10000, 4)}-7${randomUUID().slice(15)}`;
}

/** When `newId` made this id, or 0 for any other text. */
export function timeOf(id: string): number {
  return /^[\da-f]{8}-[\da-f]{4}-7/.test(id) ? Number.parseInt(id.slice(0, 8) + id.slice(9, 13), 16) : 0;
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** An id that is the same whenever its ingredients are. */
export function derivedId(...ingredients: unknown[]): string {
  return sha256(stableJson(ingredients)).slice(0, 32);
}
