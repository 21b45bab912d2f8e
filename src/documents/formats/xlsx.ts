import { unzipSync } from "fflate";
import { type DocumentFile, unreadable } from "../document.ts";
import type { Sheet, Workbook } from "../tables/sheet.ts";
import { linksOf, officeArchive, pathsOf } from "./office-container.ts";
import { cellText, sheetRows } from "./xlsx-rows.ts";
import { readStyles } from "./xlsx-styles.ts";
import { elementsOf, parseXml } from "./xml-stream.ts";

/** One part is unpacked at a time, and must leave room in the reader's memory for what is made of it. */
const MAX_PART_MB = 500;

function sharedStrings(xml: Uint8Array): string[] {
  const strings: string[] = [];
  let [text, inText, isPhonetic] = ["", false, false];
  parseXml(xml, {
    open(name) {
      inText = name === "t";
      isPhonetic ||= name === "rPh";
    },
    text(piece) {
      if (inText && !isPhonetic) text += piece;
    },
    close(name) {
      inText = false;
      if (name === "rPh") isPhonetic = false;
      if (name !== "si") return;
      strings.push(cellText(text));
      text = "";
    },
  });
  return strings;
}

/** Hidden sheets are left out. Hidden rows and columns are read, as Excel's own SUM reads them. */
export function readXlsx(file: DocumentFile): Workbook {
  const archive = officeArchive(file);
  function part(path = ""): Buffer {
    const [bytes = new Uint8Array()] = Object.values(
      unzipSync(archive, {
        filter({ name, originalSize }) {
          if (name.toLowerCase() !== path.toLowerCase()) return false;
          if (originalSize <= MAX_PART_MB * 2 ** 20) return true;
          throw unreadable(`one of its sheets unpacks to over ${MAX_PART_MB} MB`, "Split it, or save it as CSV.");
        },
      }),
    );
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  const [main = "xl/workbook.xml"] = pathsOf(linksOf("", part), "officeDocument");
  const [workbook, links] = [part(main), linksOf(main, part)];
  const listed = elementsOf(workbook, "sheet");
  if (listed.length === 0) throw new Error("it has no sheets");
  const linked = (type: string): Buffer => part(pathsOf(links, type)[0]);
  const from1904 = elementsOf(workbook, "workbookPr").some(({ date1904 }) => date1904 === "1" || date1904 === "true");
  const [strings, styles] = [sharedStrings(linked("sharedStrings")), readStyles(linked("styles"), from1904)];
  const visible = listed.filter(({ state = "visible" }) => state === "visible");

  function* sheets(): Generator<Sheet> {
    for (const attributes of visible) {
      const id = Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1];
      const link = links.get(id);
      if (link?.type === "worksheet")
        yield { name: cellText(attributes.name ?? ""), rows: sheetRows(part(link.path), strings, styles) };
    }
  }
  return { sheets: sheets(), hiddenSheets: listed.length - visible.length };
}
