/** A workbook as blocks for search: one for each row, with each value under its headers. */

import type { Block, Document } from "../document.ts";
import { labelled } from "../table-text.ts";
import { partsOf } from "./layout.ts";
import { ownCells, type Row, type Sheet, shown, spread, type Workbook } from "./sheet.ts";
import type { TableStart } from "./table-body.ts";

const MAX_TITLE_LINES = 3;
const MAX_TITLE_CHARS = 120;

export const lineText = (row: Row): string => labelled([], ownCells(row).map(shown));

export function rowText(row: Row, columns: ReadonlyMap<number, string>): string {
  const cells = spread(row, columns);
  return labelled(
    cells.map(({ column }) => columns.get(column) ?? ""),
    cells.map(shown),
  );
}

function titleLines({ above }: TableStart): Row[] {
  return above
    .filter((row) => row.cells.length === 1 && lineText(row).length <= MAX_TITLE_CHARS)
    .slice(-MAX_TITLE_LINES);
}

export function workbookDocument({ sheets, hiddenSheets }: Workbook): Document {
  const blocks: Block[] = [];
  let underHeading = false;

  function read({ name, rows }: Sheet): void {
    const add = ({ number }: Row, text: string, level?: number): void => {
      const block: Block = name === undefined ? { text, row: number } : { text, sheet: name, row: number };
      blocks.push(level ? { ...block, level } : block);
      underHeading ||= level !== undefined;
    };
    let columns = new Map<number, string>();
    /** A header that no row has been put under yet. */
    let unused: Row[] = [];
    const keepUnused = (): void => {
      for (const row of unused) add(row, lineText(row));
    };
    for (const part of partsOf(rows)) {
      if (part.kind === "table") {
        keepUnused();
        ({ columns, header: unused } = part);
        const titles = titleLines(part);
        if (titles[0]) add(titles[0], titles.map(lineText).join(" – "), 1);
        // Without a heading of its own, a table would stand under that of the one before.
        else if (underHeading && unused[0]) add(unused[0], name ?? lineText(unused[0]), 1);
        for (const row of part.above) if (!titles.includes(row)) add(row, lineText(row));
      } else if (part.kind === "line") add(part.row, lineText(part.row));
      else if (part.kind === "section") add(part.row, lineText(part.row), 2);
      else if (part.kind !== "repeat") {
        unused = [];
        add(part.row, rowText(part.row, columns));
      }
    }
    keepUnused();
  }

  for (const sheet of sheets) read(sheet);
  const omitted =
    hiddenSheets === 1 ? "its hidden sheet is not read." : `its ${hiddenSheets} hidden sheets are not read.`;
  return hiddenSheets > 0 ? { blocks, omitted } : { blocks };
}
