/** Which kind of report a request asks for. */

const ASKED = {
  "meeting-minutes": /\b(meeting|the|up|write|take) minutes\b|\bminutes (of|for|from)\b|회의록|의사록/i,
  "technical-report": /\btech(nical)? (report|write-?up)|기술 ?(보고서|리포트|문서)/i,
  "research-report": /\bresearch (report|paper)|(조사|연구|리서치) ?(보고서|리포트)/i,
  "executive-summary":
    /\b(exec(utive)? summary|summary report|one-pager|briefing)|(요약|경영|임원|경영진) ?(보고서?|리포트|요약)|요약본/i,
};

function spaced(text: string): string {
  const folded = text.normalize().toLowerCase();
  return ` ${folded.replace(/[\s\p{P}]+/gu, " ")} `;
}

/** The longest of the user's `own` names that the request mentions, or else the first built-in kind that it does. */
export function templateAskedFor(request: string, own: readonly string[]): string | undefined {
  const words = spaced(request);
  const mentions = (name: string): boolean =>
    words.includes(/\p{sc=Hangul}$/u.test(name) ? spaced(name).trimEnd() : spaced(name));
  const [mentioned] = own.filter(mentions).sort((a, b) => b.length - a.length);
  const places = Object.entries(ASKED).map(([name, asked]) => ({ name, at: request.search(asked) }));
  return mentioned ?? places.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at)[0]?.name;
}
