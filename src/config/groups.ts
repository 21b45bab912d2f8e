import { suggest } from "../core/schema/problem.ts";
import type { TeamSettings } from "./schema.ts";

/** The groups that can have members, or null where an issuer may name any. */
export function knownGroups({ clients = {}, groups }: Pick<TeamSettings, "clients" | "groups">): string[] | null {
  const all = Object.values(clients);
  if (all.some(({ oidc }) => oidc?.groups_claim)) return null;
  return [...new Set([...groups, ...all.flatMap((client) => client.groups)])];
}

export function unknownGroupHint(group: string, known: readonly string[]): string {
  const remedy = "Add it to a client's `groups` or, if `identify` gives it, to the team's `groups`.";
  return known.length > 0 ? `${suggest(group, known)} ${remedy}` : remedy;
}
