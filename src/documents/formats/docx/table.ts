import type { Block } from "../../document.ts";
import { type MergedCell, nestedTableBlocks } from "../merged-table.ts";
import { all, attribute, child, type Element } from "../ooxml.ts";
import { isOn } from "./styles.ts";

type Cell = Omit<MergedCell, "text"> & { blocks: Block[] };

export function wordTable(table: Element, blocksOf: (cell: Element) => (Block & { bold?: boolean })[]): Block[] {
  /** The cell that last began in each column, which a merged one below it continues. */
  const above = new Map<number, Cell>();
  const kept = all(table, "tr").filter((row) => !child(row, "trPr", "del"));
  const rows = kept.map((row) => {
    let column = Number(attribute(child(row, "trPr", "gridBefore"))) || 0;
    const cells: Cell[] = column > 0 ? [{ blocks: [], columns: column }] : [];
    for (const element of all(row, "tc")) {
      const columns = Number(attribute(child(element, "tcPr", "gridSpan"))) || 1;
      const merge = child(element, "tcPr", "vMerge");
      const continued = merge && attribute(merge) !== "restart" && above.get(column);
      if (continued) {
        continued.rows = (continued.rows ?? 1) + 1;
      } else {
        const blocks = blocksOf(element);
        const isBold = blocks.length > 0 && blocks.every(({ bold, level }) => bold || level);
        const cell = { blocks, columns, header: isBold || isOn(child(row, "trPr", "tblHeader")) };
        above.set(column, cell);
        cells.push(cell);
      }
      column += columns;
    }
    return cells;
  });
  return nestedTableBlocks(rows);
}
