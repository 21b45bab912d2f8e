/** Whose request it is, by the cards alone. */

import type { Peer } from "../../../core/agent/agent.ts";
import { ASKED_BY_NAME, abilitiesAskedFor } from "../../wording/abilities.ts";
import { pointsAtAttachment } from "../../wording/documents.ts";
import { ordersMaking, subjectWords, verbOf } from "../../wording/sentences.ts";
import { can } from "../abilities.ts";
import { cardRanker, type Fit } from "./cards.ts";

const CLOSE_COVERAGE = 0.75;
const FAIR_COVERAGE = 0.5;
/** A score that phrasing alone can reach, with none of the request's subject words on the card. */
const FAIR_SCORE = 0.2;

export interface Route {
  /** Absent when no card fits and there is no default. */
  peer: Peer | undefined;
  /** The request picks this agent out, and did not reach it by default or by likeness alone. */
  picked: boolean;
  /** Some card has most of the request's words. */
  close: boolean;
}

export type Router = (
  peers: readonly Peer[],
  request: string,
  options?: { fallback?: readonly string[]; hasFiles?: boolean },
) => Route;

/** A card cannot list what the documents hold, so any other has to earn a request from them. */
function earns(fit: Fit, request: string, hasFiles: boolean): boolean {
  const close = fit.coverage >= CLOSE_COVERAGE && subjectWords(request).length > 1;
  const verb = verbOf(request);
  if (ASKED_BY_NAME.some((ability) => can(fit.peer, ability)))
    return !hasFiles && !pointsAtAttachment(request) && close && fit.coverage === 1 && verb !== undefined;
  if (close || fit.byProperName) return true;
  // "What is the dress code?" is no context for one that writes code.
  if (!ordersMaking(fit.peer.description)) return fit.tagged || fit.coverage > FAIR_COVERAGE;
  return ordersMaking(request) || (verb !== undefined && fit.mentions(verb) && fit.coverage > FAIR_COVERAGE);
}

export function router(): Router {
  const rank = cardRanker();
  return (peers, request, { fallback = [], hasFiles = false } = {}) => {
    const fits = rank(peers, request);
    const fitOf = (name: string | undefined): Fit | undefined => fits.find(({ peer }) => peer.name === name);
    const chain = fallback.flatMap((name) => fitOf(name) ?? []);
    const close = fits.some(({ coverage }) => coverage >= CLOSE_COVERAGE);
    const to = (fit: Fit | undefined, picked = false): Route => ({ peer: fit?.peer, picked, close });
    const [best] = fits;
    if (!best || fits.length === 1) return to(best);

    const asked = abilitiesAskedFor(request, hasFiles);
    const ordered = asked.flatMap((ability) => fits.filter(({ peer }) => can(peer, ability)));
    if (ordered[0] && !best.byProperName) return to(ordered[0], true);
    if (chain.some(({ peer }) => can(peer, "documents"))) {
      const earner = fits.find((fit) => ordered.includes(fit) || earns(fit, request, hasFiles));
      return earner ? to(earner, earner.naming > 0) : to(chain[0]);
    }
    if (best.naming > 0) return to(best, true);
    // Among specialists, a request that names none is no one's in particular, however like an example it is.
    const usual = chain[0] ?? fitOf(peers[0]?.name);
    if (usual?.specialist && (best.specialist || best.coverage === 0)) return to(usual);
    if (best.coverage > 0) return to(best);
    const sharing = fits.find(({ coverage }) => coverage > 0);
    if (chain.length > 0) return to(sharing ?? chain[0]);
    return to(best.score > FAIR_SCORE ? best : (sharing ?? fits.find(({ peer }) => can(peer, "documents"))));
  };
}
