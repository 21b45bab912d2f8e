/** The two ways in which a model writes a file: after a line `=== FILE: path ===`, and in a fenced block. */

const SECTION = /^[\s#*]{0,8}={3,} ?FILE ?:(.{1,900}?)={3,}[\s*]*$/i;
const SECTION_END = /^\s*={3,} ?END\b.{0,900}$/i;
export const FENCE = /^( {0,8})(`{3,}|~{3,})([^`]*)$/;

/** Reads the block that opens at `start`. A fence that names a language opens an inner block, as in a README. */
export function fenced(lines: readonly string[], start: number): { info: string; code: string; next: number } {
  const [, indent = "", marks = "", info = ""] = FENCE.exec(lines[start] ?? "") ?? [];
  let end = start + 1;
  for (let depth = 0; end < lines.length; end += 1) {
    const [, deeper = "", closing = "", rest = ""] = FENCE.exec(lines[end] ?? "") ?? [];
    if (!closing.startsWith(marks) || deeper.length > indent.length + 3) continue;
    depth += rest.trim() ? 1 : -1;
    if (depth < 0) break;
  }
  const body = lines.slice(start + 1, end).map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  return { info: info.trim(), code: body.join("\n"), next: end + 1 };
}

/** A section's content is its fenced block if it starts with one, and else every line up to the next marker. */
export function section(lines: readonly string[], start: number): { code: string; next: number } {
  let first = start;
  while (lines[first]?.trim() === "") first += 1;
  if (FENCE.test(lines[first] ?? "")) return fenced(lines, first);
  let end = first;
  while (end < lines.length && ![SECTION, SECTION_END].some((marker) => marker.test(lines[end] ?? ""))) end += 1;
  return { code: lines.slice(first, end).join("\n"), next: end };
}

export function sectionName(line: string): string | undefined {
  return SECTION.exec(line)?.[1]
    ?.replace(/[`"'*]/g, "")
    .trim();
}

/** The text as Markdown, with each section as a block of code under its name. */
export function withSectionsFenced(text: string): string {
  const lines = text.split(/\r?\n/);
  const written: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] ?? "";
    const name = sectionName(line);
    if (name === undefined) {
      const next = FENCE.test(line) ? fenced(lines, at).next : at + 1;
      if (!SECTION_END.test(line)) written.push(lines.slice(at, next).join("\n"));
      at = next;
      continue;
    }
    const { code, next } = section(lines, at + 1);
    const marks = (code.match(/`{3,}/g) ?? []).reduce(
      (most, run) => (run.length < most.length ? most : `${run}\``),
      "```",
    );
    written.push("", `\`${name}\``, marks + (/\.(\w+)$/.exec(name)?.[1] ?? ""), code, marks);
    at = next;
  }
  return written.join("\n");
}
