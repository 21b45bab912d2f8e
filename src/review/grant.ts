import { publicKeysOf } from "../access/keys.ts";
import type { TeamFile } from "../config/team-file.ts";
import { callersOf } from "../config/topology.ts";

/** Whose verdicts an agent's work needs. */
export type Policy = { by: string[]; rule: "all" | "majority"; reworks: number };

/** What an agent is told about review. It names reviewers and holds their public keys, but no address. */
export interface ReviewGrant {
  /** The policy of each reviewed agent at or below this one. */
  policies: Record<string, Policy>;
  /** The public keys of the reviewers that those policies name, with those that they had before a rotation. */
  reviewers: Record<string, string[]>;
  /** The peers with review at or below them. */
  peers: string[];
  /** The public keys of the agents that may assign the work that it is sent. Work may outlast a rotation. */
  assigners: Record<string, string[]>;
}

type Agents = TeamFile["agents"];

function atOrBelow(agents: Agents, name: string): string[] {
  const found = new Set([name]);
  for (const member of found) for (const edge of agents.get(member)?.calls ?? []) found.add(edge.agent);
  return [...found];
}

/** A reviewer that is asked directly vouches for its own answer. */
export function policyOf(agents: Agents, name: string): Policy | undefined {
  const { review, reviews } = agents.get(name) ?? {};
  if (review) return { by: review.by.map((edge) => edge.agent), rule: review.rule, reworks: review.reworks };
  return reviews ? { by: [name], rule: "all", reworks: 0 } : undefined;
}

/** Undefined for an agent that neither reviews nor has review at or below it. */
export function reviewGrant(team: TeamFile, name: string): ReviewGrant | undefined {
  const { agents } = team;
  if (![...agents.keys()].some((member) => policyOf(agents, member))) return undefined;
  const policiesFrom = (top: string): [string, Policy][] =>
    atOrBelow(agents, top).flatMap((member) => {
      const policy = policyOf(agents, member);
      return policy ? [[member, policy]] : [];
    });
  const keysOf = (names: string[]): Record<string, string[]> =>
    Object.fromEntries([...new Set(names)].map((member) => [member, publicKeysOf(team, member)]));

  const policies = policiesFrom(name);
  const workers = [...agents].flatMap(([member, { review }]) =>
    review?.by.some((edge) => edge.agent === name) ? [member] : [],
  );
  if (policies.length + workers.length === 0) return undefined;
  const peers = agents.get(name)?.calls.map((edge) => edge.agent) ?? [];
  return {
    policies: Object.fromEntries(policies),
    reviewers: keysOf(policies.flatMap(([, { by }]) => by)),
    peers: peers.filter((peer) => policiesFrom(peer).length > 0),
    assigners: keysOf([...workers, ...[name, ...workers].flatMap((member) => callersOf(agents, member))]),
  };
}
