/** A description from the source, as a manual's sentence: with a capital, a full stop, and links for `docs/NAME.md`. */
export function sentence(description: string | undefined, subject: string): string {
  if (!description) throw new Error(`${subject} has no description. Give it one where it is defined.`);
  return description
    .replace(/^[a-z](?=[a-z]*[ ,])/, (letter) => letter.toUpperCase())
    .replace(/(?<!\."?)$/, ".")
    .replace(/`[^`]*`|(?<![\w-])(--[a-z-]+|\$[A-Z]+|[A-Z]+_\*|<\w+>)/g, (all, bare) => (bare ? `\`${bare}\`` : all))
    .replace(/docs\/([\w-]+)\.md/g, "[$1]($1.md)");
}

export function code(value: unknown): string {
  return `\`${value}\``;
}

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}
