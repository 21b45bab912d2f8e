import { join } from "node:path";
import { loadOptional } from "../../core/modules/installation.ts";
import type { StoreLocation } from "../open.ts";
import { Spending } from "./spending.ts";

export type SpendingLocation = Omit<StoreLocation, "name">;

export function spendingPathOf({ stateDir }: SpendingLocation): string {
  return join(stateDir, "spending.db");
}

export async function openSpending(location: SpendingLocation): Promise<Spending> {
  if (!location.store) return new Spending((await import("./sqlite.ts")).sqliteSpending(spendingPathOf(location)));
  const { postgresSpending } = await loadOptional("A Postgres store", "pg", () => import("./postgres.ts"));
  return new Spending(await postgresSpending(location.store, location.team));
}
