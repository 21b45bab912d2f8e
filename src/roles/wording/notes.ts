/** Sorts the lines of notes by their labels, such as "Decision:" or a heading "참석자". */

const LABELS = {
  attendees: "attendees|participants|present|참석자?|참가자",
  agenda: "agenda|안건|의제",
  decisions: "decisions?|decided|agreed|(?:결정|합의|의결)(?: ?사항)?",
  actions: "actions?(?: items?)?|to-?dos?|next steps?|할 ?일|(?:후속 ?)?조치(?: ?사항)?|액션 ?아이템",
};

const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/;
const ANY_LABEL = Object.values(LABELS).join("|");
/** Notes that were typed on one line. */
const BEFORE_LABEL = new RegExp(`(?<=[.;]) (?=(?:${ANY_LABEL}) ?[:：])`, "gi");

function labelOf(line: string, slots: readonly string[]): { slot: string; rest: string } | undefined {
  for (const [slot, words] of Object.entries(LABELS)) {
    const found = new RegExp(`^[#*[ ]{0,9}(?:${words})[*\\] ]{0,9}(?:[:：][* ]{0,9}(.*))?$`, "i").exec(line);
    if (found && slots.includes(slot)) return { slot, rest: found[1] ?? "" };
  }
  return undefined;
}

/** A list for each of the labelled slots that the template has, and the lines that none of them took. */
export function sortNotes(notes: string, wanted: ReadonlySet<string>): { lists: Map<string, string>; rest: string } {
  const slots = Object.keys(LABELS).filter((slot) => wanted.has(slot));
  const lists = new Map(slots.map((slot) => [slot, ""]));
  const rest: string[] = [];
  let open: { slot: string; begun: boolean } | undefined;
  for (const line of (slots.length > 0 ? notes.replace(BEFORE_LABEL, "\n") : notes).split("\n")) {
    const bare = line.replace(BULLET, "").trim();
    const label = labelOf(bare, slots);
    if (label) open = label.rest ? undefined : { slot: label.slot, begun: false };
    else if (/^#|[:：]$/.test(bare) || (open?.begun && bare && !BULLET.test(line) && rest.at(-1) === ""))
      open = undefined;
    const [slot, item] = label ? [label.slot, label.rest] : [open?.slot, bare];
    if (slot && item) lists.set(slot, `${lists.get(slot)}- ${item}\n`);
    else if (!label) rest.push(line.trimEnd());
    if (open && item) open.begun = true;
    if (slot && item && rest.at(-1) === "") rest.pop();
  }
  return { lists: new Map([...lists].map(([slot, list]) => [slot, list.trim()])), rest: rest.join("\n").trim() };
}
