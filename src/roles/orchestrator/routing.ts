/** Whose request it is, by the cards alone. */

import type { Peer } from "../../core/agent.ts";
import { cardRanker, type Fit } from "./cards.ts";
import type { Settings } from "./options.ts";
import { ordersMaking, verbOf } from "./wording.ts";

const CLOSE_COVERAGE = 0.75;
const FAIR_COVERAGE = 0.5;
/** Their cards' words (file, report, internet) are also what company rules are about. */
const OFFICE_TOOLS = ["files", "report", "web"];

export interface Route {
  /** Absent when no card fits and there is no default. */
  agent: string | undefined;
  /** The request picks this agent out, and did not reach it by default or by likeness alone. */
  picked: boolean;
  /** Some card has most of the request's words. */
  close: boolean;
}

export type Router = (peers: readonly Peer[], request: string) => Route;

export function router({ fallback, roles }: Pick<Settings, "fallback" | "roles">): Router {
  const rank = cardRanker();
  const isTool = ({ peer }: Fit): boolean => OFFICE_TOOLS.includes(roles.get(peer.name) ?? "");

  /** A card cannot list what the documents hold, so any other has to earn a request from them. */
  function earns(fit: Fit, request: string): boolean {
    const verb = verbOf(request);
    const maker = ordersMaking(request) && !["docs", "web", "files"].includes(roles.get(fit.peer.name) ?? "");
    if (fit.coverage > 0 && verb && (maker || fit.mentions(verb)) && (!isTool(fit) || ordersTool(fit, verb)))
      return true;
    if (isTool(fit)) return fit.coverage >= CLOSE_COVERAGE && !verb;
    return fit.named > 0 || fit.coverage > FAIR_COVERAGE;
  }

  /** "Report deadline" opens with a word of the card, but with none that the card's examples give orders by. */
  function ordersTool({ peer }: Fit, verb: string): boolean {
    const examples = peer.skills.flatMap((skill) => skill.examples ?? []);
    return ordersMaking(verb) || /\p{sc=Hangul}/u.test(verb) || examples.some((example) => verbOf(example) === verb);
  }

  return (peers, request) => {
    const fits = rank(peers, request);
    const fitOf = (name: string | undefined): Fit | undefined => fits.find(({ peer }) => peer.name === name);
    const chain = fallback.flatMap((name) => fitOf(name) ?? []);
    const close = fits.some(({ coverage }) => coverage >= CLOSE_COVERAGE);
    const to = (fit: Fit | undefined, picked = false): Route => ({ agent: fit?.peer.name, picked, close });
    const [best] = fits;
    if (!best || fits.length === 1) return to(best);

    if (chain.some(({ peer }) => roles.get(peer.name) === "docs")) {
      const earner = fits.find((fit) => earns(fit, request));
      return earner ? to(earner, true) : to(chain[0]);
    }
    if (best.named > 0) return to(best, true);
    // Among specialists, a request that names none is no one's in particular, however like an example it is.
    const usual = chain[0] ?? fitOf(peers[0]?.name);
    if (usual?.specialist && (best.specialist || best.coverage === 0)) return to(usual);
    const fitting =
      chain.length > 0 ? best.coverage > 0 : fits.some(({ coverage }) => coverage > 0) || best.score > 0.2;
    return to(fitting ? best : chain[0]);
  };
}
