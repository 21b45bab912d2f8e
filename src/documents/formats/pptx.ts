import { type Block, type Document, type DocumentFile, omissionOf } from "../document.ts";
import { drawnText, graphicBlocks } from "./drawing.ts";
import { titleOf } from "./headings.ts";
import { mergedTableBlocks } from "./merged-table.ts";
import { pathsOf } from "./office-container.ts";
import { all, attribute, child, type Element, nameOf, type Parts, partsOf } from "./ooxml.ts";

const PRESENTATION = "ppt/presentation.xml";

const isSet = (value = ""): boolean => value === "1" || value === "true";

function slideTable(table: Element): Block[] {
  const hasHeader = isSet(child(table, "tblPr")?.attribs.firstRow);
  const rows = all(table, "tr").map((row, at) =>
    all(row, "tc")
      .filter(({ attribs }) => !isSet(attribs.hMerge) && !isSet(attribs.vMerge))
      .map((cell) => ({
        text: drawnText(cell),
        columns: Number(cell.attribs.gridSpan),
        rows: Number(cell.attribs.rowSpan),
        header: hasHeader && at === 0,
      })),
  );
  return mergedTableBlocks(rows);
}

/** A slide or a page of notes. */
function pageBlocks(parts: Parts, path: string, lose: (what: string) => void): Block[] {
  const [page, links] = [parts.xml(path), parts.links(path)];
  const blocks = all(page, "sp", "graphicData").flatMap((shape): Block[] => {
    const table = child(shape, "tbl");
    if (table) return slideTable(table);
    if (nameOf(shape) === "graphicData") return graphicBlocks(shape, parts, links, lose);
    const kind = all(shape, "ph")[0]?.attribs.type ?? "";
    const text = /^(sldNum|dt|ftr|hdr)$/.test(kind) ? "" : drawnText(shape);
    return text ? [{ text, ...(/^(title|ctrTitle)$/.test(kind) && { level: 1 }) }] : [];
  });
  // Beside text, a picture is mostly a logo or an ornament.
  if (blocks.every(({ level }) => level) && all(page, "pic").length > 0) lose("a picture");
  // Shapes are stored in the order in which they were drawn, so the title may come last.
  return blocks.sort((a, b) => (b.level ?? 0) - (a.level ?? 0));
}

export function readPptx(file: DocumentFile): Document {
  const parts = partsOf(file);
  // The presentation's list gives the order; the slides' file names keep that of their creation.
  const slides = all(parts.xml(PRESENTATION), "sldIdLst")[0] ?? parts.xml(PRESENTATION);
  if (slides.children.length === 0) throw new Error("it has no slides");
  const links = parts.links(PRESENTATION);
  const lost = new Set<string>();
  const blocks = all(slides, "sldId").flatMap((entry, at) => {
    const path = links.get(attribute(entry, "id"))?.path;
    if (!path) return [];
    return [path, ...pathsOf(parts.links(path), "notesSlide")]
      .flatMap((page) => pageBlocks(parts, page, (what) => lost.add(`${what} on slide ${at + 1}`)))
      .map((block) => ({ ...block, slide: at + 1 }));
  });
  const opening = blocks.filter(({ slide }) => slide === 1);
  return { ...titleOf(opening, parts.title), blocks, ...omissionOf(lost) };
}
