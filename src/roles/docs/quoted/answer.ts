/** An answer with no model: a quotation, or the word that nothing was found. */

import { type Reply, sourceLabel } from "../../../core/agent/content.ts";
import { questionOf } from "../../../documents/search/question.ts";
import { quoteOf } from "../../../documents/search/quote.ts";
import type { Hit } from "../../../documents/search/search.ts";
import type { Held, Shelf } from "../../../documents/search/shelf.ts";
import {
  asksForChanges,
  asksToSee,
  needsArithmetic,
  pointsAtAttachment,
  summarySubject,
  withoutFraming,
} from "../../wording/documents.ts";
import { keyWordsOf } from "../../wording/key-words.ts";
import { goesOn, refersBack } from "../../wording/sentences.ts";
import { type Desk, namesOf, sourceOf } from "../desk.ts";
import { sectionsIn, summarised } from "../meant.ts";
import { changesOf } from "./changes.ts";
import { answersByItem, MAX_GATHERED } from "./gather.ts";
import { isCalledByName, type Judged, judge, type Quotation } from "./judge.ts";

/** A weaker passage has too little in common with the question to be offered even as the closest. */
const WORTH_OFFERING = 0.5;
const MAX_JUDGED = 24;
/** Words cannot tell apart passages whose evidence is this close, so each is quoted. */
const TIE = { share: 0.93, quotes: 3 };

type Quoted = Reply & { warning?: string };

async function opening(desk: Desk, shelf: Shelf, file: Held): Promise<Quoted> {
  const [first] = await sectionsIn(desk, shelf, file, [1]);
  if (!first) return { text: desk.words.nothing, basis: "none" };
  const quote = quoteOf(first.text, { weights: new Map(), spelling: "any" });
  const isWhole = file.passages === first.passages.length && quote === first.text;
  const sources = [{ ...sourceOf(first), quote }];
  return { text: quote, basis: "documents", sources, ...(!isWhole && { warning: desk.words.opening }) };
}

/** The best answer, with those that are as good or from a later file, which may have changed what it says. */
function withRivals([best, ...others]: Judged[]): Judged[] {
  if (!best?.isOfRules) return best ? [best] : [];
  const isLater = ({ file }: Judged): boolean =>
    best.file.edition.date.includes("-") && file.edition.date > best.file.edition.date;
  const rivals = others.filter(
    (other) =>
      other.missing.length <= best.missing.length &&
      other.quote !== best.quote &&
      (other.evidence >= TIE.share * best.evidence || isLater(other)),
  );
  return [best, ...rivals].slice(0, TIE.quotes).sort((a, b) => Number(isLater(b)) - Number(isLater(a)));
}

function quoting({ words }: Desk, shelf: Shelf, answers: Quotation[]): Reply {
  const sources = answers.map((answer) => ({ ...sourceOf(answer), quote: answer.quote }));
  const files = new Set(answers.map(({ file }) => file));
  const quotes = answers.map(({ quote, file }, at) =>
    answers.length === 1 ? quote : `${files.size > 1 ? `${file.name}:\n` : ""}${quote} [${at + 1}]`,
  );
  const notes = [...files].flatMap((file) => {
    const { versions, replacedBy } = shelf.otherVersionsOf(file);
    return versions.length > 0 ? words.versions(file.name, versions, replacedBy) : [];
  });
  return { text: [...quotes, ...notes].join("\n\n"), basis: "documents", sources };
}

/** The first passages of each list, each once. */
function gathered(desk: Desk, shelf: Shelf, lists: Quotation[][]): Quoted | undefined {
  const passages = new Map(lists.flatMap((list) => list.slice(0, MAX_GATHERED)).map((one) => [one.id, one]));
  if (passages.size === 0) return undefined;
  const isCut = lists.some(({ length }) => length > MAX_GATHERED);
  const reply = quoting(desk, shelf, [...passages.values()]);
  return isCut ? { ...reply, warning: desk.words.moreFound(passages.size) } : reply;
}

/** Searches for what is `asked`, and judges the hits. `meant` are the files that the asker attached, named or pointed at. */
async function lookUp(desk: Desk, shelf: Shelf, attached: Held[], signal: AbortSignal, subject?: string) {
  const { text } = desk.task.input;
  const points = pointsAtAttachment(text);
  const named = desk.namedOn(shelf);
  const latest = points && attached.length === 0 ? desk.attachmentsOn(shelf).slice(0, 1) : [];
  const meant = [...new Set([...attached, ...named, ...latest])];
  const asked = subject || withoutFraming(text, namesOf(named));
  const earlier = goesOn(text) ? desk.earlierOn(shelf) : { text: "", files: [] };
  const ranking = await desk.search(shelf, questionOf(asked, earlier.text), [...meant, ...earlier.files], signal);

  // Someone who attaches or names a file asks about it.
  const own = ranking.hits.filter(({ file }) => meant.includes(file));
  const isInForce = ({ file }: Hit): boolean => !meant.includes(file) && shelf.isMeantVersion(file, text);
  const others =
    meant.length > 0 && (points || named.length > 0) ? [] : ranking.hits.slice(0, MAX_JUDGED).filter(isInForce);
  const subjects = earlier.files.filter((file) => isCalledByName(file, earlier.text));
  const referred = refersBack(text) ? keyWordsOf(questionOf(earlier.text.split("\n")[0] ?? "")) : [];
  const judged = [...own, ...others]
    .filter(({ evidence }) => evidence >= WORTH_OFFERING)
    .map((hit) =>
      judge(hit, ranking, { isMeant: own.includes(hit), isSubject: subjects.includes(hit.file), referred }),
    );
  return { asked, meant, ranking, judged };
}

async function answerOf(desk: Desk, shelf: Shelf, names: string[], signal: AbortSignal): Promise<Quoted> {
  const { task, words } = desk;
  const { text } = task.input;
  const attached = desk.attachmentsOn(shelf, names);
  const subject = summarySubject(text);
  const [whole] = subject === undefined ? [] : summarised(desk, shelf, subject, attached);
  if (whole) return opening(desk, shelf, whole);

  const { asked, meant, ranking, judged } = await lookUp(desk, shelf, attached, signal, subject);
  const changes = asksForChanges(text) && (await changesOf(desk, ranking));
  if (changes) return changes;

  const answers = judged.filter(({ isAnswer }) => isAnswer);
  const [best] = answers;
  const quoted = withRivals(answers);
  const [closest] = judged.toSorted((a, b) => a.missing.length - b.missing.length);
  const concerned = best ? [best.file] : [closest?.file, ...meant, ...ranking.fits.keys()];
  const isOnSheet = concerned.some((file) => file?.profile.isSheet);
  if (needsArithmetic(text, isOnSheet, quoted.length === 1 ? best?.quote : ""))
    return { text: words.needsModel, basis: "none" };
  if (subject || task.attached.gather) {
    const isCovered = best?.missing.length === 0 || meant.length > 0 || !task.attached.gather;
    const byItem = isCovered ? [] : await answersByItem(desk, shelf, asked, signal);
    const reply = gathered(desk, shelf, [answers, ...byItem]);
    if (reply) return reply;
  }
  if (best) return quoting(desk, shelf, quoted);
  if (meant[0] && (subject !== undefined || asksToSee(text))) return opening(desk, shelf, meant[0]);
  const offered = closest && words.closest(sourceLabel(sourceOf(closest)), closest.quote);
  return { text: offered ? `${words.nothing}\n\n${offered}` : words.nothing, basis: "none" };
}

export async function quotedAnswer(desk: Desk, attached: string[]): Promise<Reply> {
  const { warning, ...reply } = await desk.step("quote", (shelf, signal) => answerOf(desk, shelf, attached, signal));
  if (warning) desk.task.warn(warning);
  return reply;
}
