import { createHash, randomUUID } from "node:crypto";
import { stableJson } from "./json.ts";

/** A version 7 UUID. Ids that sort by time keep the store's indexes appending. */
export function newId(): string {
  const time = Date.now().toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** An id that is the same whenever its ingredients are. */
export function derivedId(...ingredients: unknown[]): string {
  return sha256(stableJson(ingredients)).slice(0, 32);
}
