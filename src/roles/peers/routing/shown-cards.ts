import type { Peer } from "../../../core/agent/agent.ts";

const SHOWN_EXAMPLES = 3;

/** What a model needs of the cards to choose among their agents. */
export function cardsForModel(peers: readonly Peer[]): object[] {
  return peers.map(({ name, description, skills, healthy }) => ({
    name,
    description,
    skills: skills.map(({ description, tags, examples }) => ({
      description,
      tags,
      examples: examples?.slice(0, SHOWN_EXAMPLES),
    })),
    ...(healthy === false && { unreachable: true }),
  }));
}
