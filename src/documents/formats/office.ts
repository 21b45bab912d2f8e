import readSheets from "read-excel-file/node";
import type { Document, DocumentFile } from "../document.ts";
import { officeArchive } from "./office-container.ts";
import { rowBlocks } from "./table.ts";

/** What Excel shows of a number; further digits are the noise of binary fractions. */
const SIGNIFICANT_DIGITS = 15;

function cellText(value: unknown): string {
  if (value instanceof Date)
    return (
      value
        .toJSON()
        ?.replace(/(T00:00)?(:00)?\.\d+Z$/, "")
        .replace("T", " ")
        .replace(/^1899-12-3\d /, "") ?? ""
    );
  return String(typeof value === "number" ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : (value ?? ""));
}

export async function readXlsx(file: DocumentFile): Promise<Document> {
  const sheets = await readSheets(officeArchive(file));
  return {
    blocks: sheets.flatMap(({ sheet, data }) =>
      rowBlocks(data.map((cells) => cells.map(cellText))).map((block) => ({ ...block, sheet })),
    ),
  };
}
