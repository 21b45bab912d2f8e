/** What one agent remembers of the client that asks. */

import type { MemoryEntry } from "../../core/agent/memory.ts";
import { exchange, type Target } from "./exchange.ts";

export async function memoryAt(target: Target): Promise<MemoryEntry[]> {
  return (await exchange<{ entries: MemoryEntry[] }>(target, "/memory")).entries;
}

/** Erases one key or all, and gives those that there were. */
export async function eraseMemoryAt(target: Target, key: string | undefined): Promise<string[]> {
  const path = key === undefined ? "/memory" : `/memory?${new URLSearchParams({ key })}`;
  return (await exchange<{ erased: string[] }>({ ...target, method: "DELETE" }, path)).erased;
}
