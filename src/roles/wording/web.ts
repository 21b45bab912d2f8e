/** What a request says about searching outside the company. */

import { HEAD_CHARS, verbOf } from "./sentences.ts";

const ON_WEB =
  /(?:\band )?\b(?:on|from|search|and) the (?:web|internet)\b|\bsearch online\b|\bweb search\b|(?:웹|인터넷)(?:에서도?|[과와](?= )| 검색(?:으로|해서)?)/i;
export const IN_DOCUMENTS =
  /(?:\band )?\b(?:in|from|search|and) (?:our|the|my) (?:company(?:'s)? |internal )?(?:files|documents|docs)\b|(?:(?:사내|우리|내부|회사) )*(?:문서|파일|자료)(?:에서도?|[과와](?= (?:웹|인터넷)))/i;
const LOOK_UP =
  /^(?:please )?(?:look (?:up|into|for)|find(?: out)?|search(?: for)?|research|check|for|about)\b|(?:[을를]|에 (?:대해서?|관해))? ?(?:찾아|검색해|조사해|알아봐|확인해)(?: ?(?:줘|주세요))?[.!]?$/i;

const KO_FINDS =
  "(?:(?:검색해|조사해|찾아|찾아봐|알아봐)(?: ?(?:줘|주세요|줄래)|[.!]?$|서 )|(?:검색하|조사하|찾|찾아보)고,? (?!있|싶))";
const POLITE = "^(?:(?:please|now|then|also|(?:can|could|would) you),? )*";
/** The web is where to look, and no other reading is possible. */
const SEARCHES_WEB = new RegExp(
  [
    String.raw`${POLITE}(?:search|browse|look)(?: on)? (?:the web|the internet|online)(?::|[.!]?$| (?:for|about|to (?:find|see)|and (?:our|my|tell|find|write))\b)`,
    String.raw`${POLITE}(?:(?:do|run) an? )?(?:web|internet|online) search(?::| (?:for|about|on)\b)`,
    "^(?:웹|인터넷|구글) ?검색(?::|해서 |해 ?(?:줘|주세요))",
  ].join("|"),
  "i",
);
/** The web is where to look, unless it belongs to the subject, as in "Find our rules on the internet". */
const LOOKS_ON_WEB = new RegExp(
  [
    `${POLITE}(?:look (?:up|it up|for)|find(?! wh| how)|search) (?:.+ )?(?:on|(?<=files |documents |docs )and) the (?:web|internet)(?:[.,?!]|$| and )`,
    `(?:웹|인터넷|구글)(?:에서도?|[과와](?= (?:사내 |우리 )?(?:문서|파일|자료)에서)) (?!본 |봤|산 |\\S+[된한던린은] )(?:(?![는인]데|지만|[.?!] ).)*${KO_FINDS}`,
    "(?:웹|인터넷) ?검색해 ?(?:줘|주세요)",
  ].join("|"),
  "i",
);
const OF_THE_COMPANY =
  /\b(?:our|my|we|i|whether|if|who|anyone|polic(?:y|ies)|rules?|guidelines?|handbook|allowed|staff|employees?)\b|사내|우리|회사|직원|업무|규정|정책|지침|되는지|해도|안 ?되/i;

const OUTSIDE = String.raw`(?:web|internet|online|google|outside|external(?:ly)?|search engines?)\b`;
const KO_OUTSIDE = "(?:웹|인터넷|온라인|구글|외부)";
const FORBIDS = new RegExp(
  [
    String.raw`(?:^|[.,;:!?(\n-] ?|\b(?:please|but|and|you) )(?:do not|don['’]?t|never|must not|no need to|avoid) (?:\w+ ){0,5}${OUTSIDE}`,
    String.raw`\bwithout (?:search|us|check|go|look)ing (?:\w+ ){0,3}${OUTSIDE}|\b(?:no|without(?: an?y?)?) ${OUTSIDE} search`,
    `(?:^|[.,;!?(] ?)(?:no|not(?: on| from)?) (?:the )?${OUTSIDE}(?:[.,:;!)]|$| please)`,
    String.raw`${KO_OUTSIDE}[^.?!\n]{0,20}(?:지 ?(?:마|말)|말고|금지[.,!]|검색 ?없이|빼고)|검색하지 ?(?:마|말)`,
  ].join("|"),
  "i",
);
const HOLDS_BACK = /\b(?:not|never|without|don['’]?t)\b[^.?!\n]{0,40}\b(?:search|send|share|leave)|지 ?(?:마|말)/i;
/** A further sentence, a second thought or a condition, any of which may take an order back. */
const QUALIFIES =
  /(?<!\b\p{L})[.!?…]\s+\S|\n\s*\S|\b(?:nvm|never ?mind|actually|wait|scratch that|cancel|kidding|jk|if|unless|later|tomorrow)\b|아니|취소|됐어|됐다|나중에|내일|[으하되]면 /iu;
/** The order is someone else's, or the subject of a question: "Search the web for X is what I was told. May I?" */
const QUOTES_ORDER =
  /(?:[,;–—(]| - ).*\?|\b(?:is|was) (?:what|how|something|not|that|this|it)\b|\b(?:told|tells|asked|asks|wants) (?:me|us)\b|\b(?:i was|we were) (?:told|asked)\b|, (?:\w+ ){0,3}(?:said|says|wrote)\b|\b(?:am|may|should|can) i\b[^?]*\ballowed\b|(?:줘|주세요|줄래)["'”’]? ?(?:이?라[고는며니던]|하[고던는]|[는가]\s)/i;
/** Any talk of the outside or of secrecy. */
const SENSITIVE = new RegExp(
  String.raw`\b${OUTSIDE}|\b(?:offline|confidential|secret|private|internal(?:ly)?|in-house|only)\b|${KO_OUTSIDE}|기밀|대외비|비밀|내부|에서만`,
  "i",
);

export function forbidsWeb(request: string): boolean {
  return FORBIDS.test(request.normalize());
}

/** In words that can mean nothing else. */
function ordersWebSearch(request: string): boolean {
  const head = (request.trim().slice(0, HEAD_CHARS).split("\n")[0] ?? "").normalize();
  if (SEARCHES_WEB.test(head)) return true;
  return LOOKS_ON_WEB.test(head) && !forbidsWeb(head) && !OF_THE_COMPANY.test(head.replace(IN_DOCUMENTS, ""));
}

/** Enough to route by. The person is still asked, unless the request also orders the search. */
export function suggestsWebSearch(head: string): boolean {
  const placed = ON_WEB.test(head) && (verbOf(head) !== undefined || /^(?:웹|인터넷)에서/.test(head));
  return ordersWebSearch(head) || (placed && !forbidsWeb(head));
}

/** What a message allows, after the `earlier` ones of its conversation. */
export function searchWishIn(request: string, earlier: string[]): "asked" | "unasked" | "sensitive" | "forbidden" {
  const orders = ordersWebSearch(request);
  if (forbidsWeb(request)) return orders ? "sensitive" : "forbidden";
  // As in "but do not send my name".
  if (HOLDS_BACK.test(request.normalize())) return "sensitive";
  const head = request.trim().slice(0, HEAD_CHARS).normalize();
  if (orders) return QUALIFIES.test(request.trim().normalize()) || QUOTES_ORDER.test(head) ? "sensitive" : "asked";
  return SENSITIVE.test(request.normalize()) || earlier.some(forbidsWeb) ? "sensitive" : "unasked";
}

/** Where a clause says to look. */
export function placesIn(clause: string): { documents: boolean; web: boolean } {
  return { documents: IN_DOCUMENTS.test(clause), web: ON_WEB.test(clause) };
}

/** What one clause of a compound request looks for, without the words that say where. */
export function queryOf(clause: string): string {
  const placeless = clause.replace(IN_DOCUMENTS, " ").replace(ON_WEB, " ").replace(/\s+/g, " ").trim();
  return placeless.replace(LOOK_UP, "").trim() || clause;
}

/** Words that say where to look, and not what for. */
const WHERE = [
  /^(please )?(search|look up|look|find)( on)? (the )?(web|internet|online)( for| about)?:? /i,
  /^(웹|인터넷|온라인)(에서|으로) /,
  /(을|를)? (검색|찾아)(해|봐)? ?(줘|주세요|줄래)[.?]?$/,
];

/** A question that leans on the one before it ("And why?") is no query of its own. */
function questionsIn(text: string): string[] {
  const sentences = text.split(/(?<=[?？])\s+/);
  const standsAlone = (sentence: string): boolean =>
    /[?？]$/.test(sentence) &&
    sentence.split(/\s+/).length >= 3 &&
    !/\b(it|its|they|their|that|he|she)\b|^(and\b|그)/i.test(sentence);
  return sentences.every(standsAlone) ? sentences : [text];
}

export function queriesIn(request: string): string[] {
  return questionsIn(WHERE.reduce((text, words) => text.replace(words, ""), request));
}
