/** Whose request it is, by the cards alone. */

import type { Peer } from "../../core/agent/agent.ts";
import { pointsAtAttachment } from "../wording/documents.ts";
import { ordersMaking, subjectWords, verbOf } from "../wording/sentences.ts";
import { cardRanker, type Fit } from "./cards.ts";
import { asksFor } from "./office.ts";
import type { Settings } from "./options.ts";

const CLOSE_COVERAGE = 0.75;
const FAIR_COVERAGE = 0.5;
/** A score that phrasing alone can reach, with none of the request's subject words on the card. */
const FAIR_SCORE = 0.2;

export interface Route {
  /** Absent when no card fits and there is no default. */
  agent: string | undefined;
  /** The request picks this agent out, and did not reach it by default or by likeness alone. */
  picked: boolean;
  /** Some card has most of the request's words. */
  close: boolean;
}

export type Router = (peers: readonly Peer[], request: string, hasFiles?: boolean) => Route;

/** A card cannot list what the documents hold, so any other has to earn a request from them. */
function earns(fit: Fit, role: string | undefined, request: string, hasFiles: boolean): boolean {
  const close = fit.coverage >= CLOSE_COVERAGE && subjectWords(request).length > 1;
  const verb = verbOf(request);
  const asked = asksFor(role, request, hasFiles);
  if (asked !== undefined)
    return asked || (!hasFiles && !pointsAtAttachment(request) && close && fit.coverage === 1 && verb !== undefined);
  if (close || fit.byProperName) return true;
  // "What is the dress code?" is no job for one that writes code.
  if (!ordersMaking(fit.peer.description)) return fit.tagged || fit.coverage > FAIR_COVERAGE;
  return ordersMaking(request) || (verb !== undefined && fit.mentions(verb) && fit.coverage > FAIR_COVERAGE);
}

export function router({ fallback, roles }: Pick<Settings, "fallback" | "roles">): Router {
  const rank = cardRanker();
  return (peers, request, hasFiles = false) => {
    const fits = rank(peers, request);
    const roleOf = ({ peer }: Fit): string | undefined => roles.get(peer.name);
    const fitOf = (name: string | undefined): Fit | undefined => fits.find(({ peer }) => peer.name === name);
    const chain = fallback.flatMap((name) => fitOf(name) ?? []);
    const close = fits.some(({ coverage }) => coverage >= CLOSE_COVERAGE);
    const to = (fit: Fit | undefined, picked = false): Route => ({ agent: fit?.peer.name, picked, close });
    const [best] = fits;
    if (!best || fits.length === 1) return to(best);

    const ordered = fits.filter((fit) => asksFor(roleOf(fit), request, hasFiles));
    if (ordered[0] && !best.byProperName)
      return to(ordered.find((fit) => roleOf(fit) === "report") ?? ordered[0], true);
    if (chain.some((fit) => roleOf(fit) === "docs")) {
      const earner = fits.find((fit) => earns(fit, roleOf(fit), request, hasFiles));
      return earner ? to(earner, earner.naming > 0) : to(chain[0]);
    }
    if (best.naming > 0) return to(best, true);
    // Among specialists, a request that names none is no one's in particular, however like an example it is.
    const usual = chain[0] ?? fitOf(peers[0]?.name);
    if (usual?.specialist && (best.specialist || best.coverage === 0)) return to(usual);
    if (best.coverage > 0) return to(best);
    const sharing = fits.find(({ coverage }) => coverage > 0);
    if (chain.length > 0) return to(sharing ?? chain[0]);
    return to(best.score > FAIR_SCORE ? best : (sharing ?? fits.find((fit) => roleOf(fit) === "docs")));
  };
}
