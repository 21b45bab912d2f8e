/** Reads a CSV file as spreadsheets save it, and describes its columns. */

function split(text: string, separator: string): string[][] {
  const cell = new RegExp(` *(?:"((?:[^"]|"")*)" *|([^${separator}\\n]*))(${separator}|\\n)`, "gy");
  const rows: string[][] = [[]];
  for (const [, quoted, plain = "", end] of `${text}\n`.matchAll(cell)) {
    rows.at(-1)?.push((quoted?.replaceAll('""', '"') ?? plain).trim());
    if (end === "\n") rows.push([]);
  }
  return rows.filter((row) => row.some(Boolean));
}

/** The separator is the one that splits the most rows. A title above the header fills only one cell. */
function rowsOf(text: string): string[][] {
  const wide = (rows: string[][]): number => rows.filter((row) => row.length > 1).length;
  const lines = text
    .normalize("NFKC")
    .replace(/\r\n?/g, "\n")
    .replace(/^(sep=.|```\w*)$/gm, "");
  const [rows = []] = ["\t", ";", ",", "\\|"].map((mark) => split(lines, mark)).sort((a, b) => wide(b) - wide(a));
  return rows.slice(
    Math.max(
      0,
      rows.findIndex((row) => row.filter(Boolean).length > 1),
    ),
  );
}

function numberOf(cell: string): number {
  const bare = cell.replace(/^\p{Sc} ?| ?\p{Sc}$/u, "");
  return Number(/^-?\d{1,3}([, ]\d{3})+(\.\d+)?$/.test(bare) ? bare.replace(/[, ]/g, "") : bare || cell);
}

function describeColumn(name: string, cells: string[]): string {
  const values = cells.filter(Boolean);
  const empty = values.length < cells.length ? `, ${cells.length - values.length} empty` : "";
  const numbers = values.map(numberOf);
  const odd = values.filter((_, index) => !Number.isFinite(numbers[index]));
  if (values.length === 0 || odd.length > 0) {
    const cause =
      odd.length < values.length || /^-?[\d.]+,\d+$/.test(odd[0] ?? "")
        ? `; not summed, as "${odd[0]}" is no number`
        : "";
    const distinct = [...new Set(values)];
    return `- ${name}: ${distinct.length} different (${distinct.slice(0, 5).join(", ")})${empty}${cause}`;
  }
  const doubt =
    values.every((value) => /^\d{1,3}(\.\d{3})?$/.test(value)) && values.some((value) => value.includes("."))
      ? "; points are read as decimal, not as thousands"
      : "";
  numbers.sort((a, b) => a - b);
  const total = numbers.reduce((sum, number) => sum + number, 0);
  const mean = total / numbers.length;
  const shown = (number = 0): number => Number(number.toPrecision(Math.max(6, number.toFixed(2).length - 1)));
  return `- ${name}: total ${shown(total)}, mean ${shown(mean)}, from ${numbers[0]} to ${numbers.at(-1)}${empty}${doubt}`;
}

export function describeTable(name: string, text: string): string {
  const [header = [], ...rows] = rowsOf(text);
  const hasTotal = rows.at(-1)?.some((cell) => /^((grand )?total|sum|합계|총계):?$/i.test(cell));
  if (hasTotal) rows.pop();
  const columns = header.flatMap((title, index) => {
    const cells = rows.map((row) => row[index] ?? "");
    return title || cells.some(Boolean) ? [describeColumn(title || `column ${index + 1}`, cells)] : [];
  });
  return [`${name} has ${rows.length} rows${hasTotal ? ", and a total that is left out" : ""}.`, ...columns].join("\n");
}
