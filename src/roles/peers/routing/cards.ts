/** How well each peer's card fits a request. */

import type { Peer } from "../../../core/agent/agent.ts";
import { termsOf } from "../../../documents/terms.ts";
import { mentionsIn, plainness, subjectWords } from "../../wording/sentences.ts";
import { isAbilityTag } from "../abilities.ts";
import { classifier } from "./classifier.ts";

/** A request says what it wants near its start, and pasted material after that only misleads. */
const READ_CHARS = 1000;
/** Scores this close say nothing of which card is better. */
const TIE = 0.05;

export interface Fit {
  peer: Peer;
  score: number;
  /** The share of the request's subject words that the card has. */
  coverage: number;
  /** How plainly the request names the card, by a proper name or a tag of all its skills; 0 if it does not. */
  naming: number;
  byProperName: boolean;
  /** The request has a tag that no other card mentions. */
  tagged: boolean;
  /** The card is about something with a proper name. */
  specialist: boolean;
  /** Whether the card has a word or phrase. */
  mentions(phrase: string): boolean;
}

/** An ability's tag is a name for programs, and says nothing of a request's words. */
function inWords(peer: Peer): Peer {
  const skills = peer.skills.map((skill) => ({ ...skill, tags: skill.tags.filter((tag) => !isAbilityTag(tag)) }));
  return { ...peer, skills };
}

function topicsOf({ description, skills }: Peer): string[][] {
  const topics = skills.map((skill) => [skill.name, skill.description, ...skill.tags, ...(skill.examples ?? [])]);
  return [[description], ...topics].map((sentences) => [...new Set(sentences)]);
}

/** Words with a capital inside a sentence, which the peer's name or a tag repeats. */
function properNames({ name, description, skills }: Peer): string[] {
  const labelled = mentionsIn([name, ...skills.flatMap((skill) => skill.tags)].join(" "));
  const sentences = [description, ...skills.map((skill) => skill.description)];
  return sentences.flatMap((sentence) => sentence.match(/(?<=[\p{L},] )\p{Lu}\p{L}+/gu) ?? []).filter(labelled);
}

function reader(peers: readonly Peer[]): (request: string) => Omit<Fit, "peer">[] {
  const scoresOf = classifier(peers.map(topicsOf));
  const texts = peers.map((peer) => [peer.name, ...topicsOf(peer).flat()].join("\n"));
  const mentioners = texts.map(mentionsIn);
  const cards = peers.map((peer, index) => {
    const isOwn = (label: string): boolean =>
      mentioners.every((mentions, other) => other === index || !mentions(label));
    const tags = peer.skills.flatMap((skill) => skill.tags).filter((tag) => subjectWords(tag).length > 0);
    // A tag of one skill among many is a keyword, and is left to the scores.
    const labels = tags.filter((tag) => peer.skills.every((skill) => skill.tags.includes(tag))).filter(isOwn);
    const names = properNames(peer).filter(isOwn);
    return { terms: new Set(termsOf(texts[index] ?? "")), tags: tags.filter(isOwn), labels, names };
  });
  return (request) => {
    const scores = scoresOf(request);
    const asks = mentionsIn(request);
    const subjects = subjectWords(request);
    // A Korean word starts with its stem, while Chinese and Japanese have no spaces to find words by.
    const wanted = (subjects.length > 0 ? subjects : [request]).flatMap((word) =>
      /^\p{sc=Hangul}+$/u.test(word) ? termsOf(word).slice(0, 1) : termsOf(word),
    );
    return cards.map(({ terms, tags, labels, names }, index) => ({
      score: scores[index] ?? 0,
      coverage: wanted.filter((term) => terms.has(term)).length / (wanted.length || 1),
      naming: Math.max(
        0,
        ...[...names, ...labels].filter(asks).map((label) => plainness(request, label, names.includes(label))),
      ),
      byProperName: names.some(asks),
      tagged: tags.some(asks),
      specialist: names.length > 0,
      mentions: mentioners[index] ?? (() => false),
    }));
  };
}

/** Ranks cards, best first. The fitting is kept for as long as the cards stay the same. */
export function cardRanker(): (peers: readonly Peer[], request: string) => Fit[] {
  let kept: { cards: string; read: ReturnType<typeof reader> } | undefined;
  return (peers, request) => {
    const cards = JSON.stringify(peers.map(({ healthy, ...card }) => card));
    if (kept?.cards !== cards) kept = { cards, read: reader(peers.map(inWords)) };
    const readings = kept.read(request.slice(0, READ_CHARS));
    const fits = peers.flatMap((peer, index) => (readings[index] ? [{ peer, ...readings[index] }] : []));
    const ranked = fits.toSorted((a, b) => b.naming - a.naming || b.score - a.score);
    const [best] = ranked;
    const tied = fits.filter(({ naming, score }) => naming === best?.naming && best.score - score < TIE);
    const twins = tied.filter(({ peer }) => peer.description === best?.peer.description);
    const first = [...twins, ...ranked.filter((fit) => tied.includes(fit))].find(({ peer }) => peer.healthy !== false);
    return first ? [first, ...ranked.filter((fit) => fit !== first)] : ranked;
  };
}
