const SLOT = /\{\{([^{}]{1,500})\}\}/g;
const HEADING = /^(#{1,6}) +(.*)/;

const nameOf = (slot: string): string => slot.trim().toLowerCase();

export function slotsOf(template: string): Set<string> {
  return new Set([...template.matchAll(SLOT)].map(([, slot = ""]) => nameOf(slot)));
}

/**
 * Fills a template's slots. A line whose slots all stay empty is left out, and so is a heading with nothing left
 * under it. `omitted` names the headings and slots for which there was no value at all, not even an empty one.
 */
export function fill(template: string, values: ReadonlyMap<string, string>): { text: string; omitted: string[] } {
  const omitted = new Set<string>();
  let heading: string | undefined;
  const lines = template.split("\n").map((line) => {
    const [, marks, words] = HEADING.exec(line) ?? [];
    if (marks) heading = marks.length > 1 ? words : undefined;
    const slots = [...slotsOf(line)];
    for (const slot of slots) if (!values.has(slot)) omitted.add(heading ?? slot);
    const dropped = slots.length > 0 && slots.every((slot) => !values.get(slot));
    const text = line.replace(SLOT, (_, slot: string) => values.get(nameOf(slot)) ?? "");
    return { level: marks?.length, dropped, text };
  });
  // From the end, so that a heading is judged after its subheadings.
  for (const [index, line] of [...lines.entries()].reverse()) {
    const { level } = line;
    if (!level) continue;
    const end = lines.findIndex((other, at) => at > index && (other.level ?? 7) <= level);
    const body = lines
      .slice(index + 1, end < 0 ? undefined : end)
      .filter(({ text, dropped }) => dropped || text.trim());
    if (level > 1 && body.every(({ dropped }) => dropped)) line.dropped = true;
  }
  const kept = lines.filter(({ dropped }) => !dropped).map(({ text }) => text);
  const text = kept.join("\n").replace(/\n{3,}/g, "\n\n");
  return { text: text.trim(), omitted: [...omitted] };
}
