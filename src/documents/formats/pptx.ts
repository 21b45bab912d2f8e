import { posix } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { DomUtils, parseDocument } from "htmlparser2";
import type { Block, Document, DocumentFile } from "../document.ts";
import { officeArchive } from "./office-container.ts";
import { gridBlocks } from "./table.ts";

type Element = ReturnType<typeof DomUtils.findAll>[number];
type Parent = Pick<Element, "children">;

const PRESENTATION = "ppt/presentation.xml";

/** By local name, since a writer chooses its own prefixes. */
function all(parent: Parent, names: string): Element[] {
  const pattern = new RegExp(`(^|:)(${names})$`);
  return DomUtils.findAll(({ name }) => pattern.test(name), parent.children);
}

function textOf(parent: Parent): string {
  const line = (paragraph: Element): string =>
    all(paragraph, "t|br")
      .map((run) => (run.name.endsWith("br") ? "\n" : DomUtils.textContent(run)))
      .join("");
  return all(parent, "p").map(line).filter(Boolean).join("\n");
}

function shapeBlocks(part: Parent): Block[] {
  const blocks = all(part, "sp|tbl").flatMap((shape): Block[] => {
    if (shape.name.endsWith("tbl")) return gridBlocks(all(shape, "tr").map((row) => all(row, "tc").map(textOf)));
    const kind = all(shape, "ph")[0]?.attribs.type ?? "";
    if (/^(sldNum|dt|ftr|hdr)$/.test(kind)) return [];
    return [{ text: textOf(shape), ...(/title/i.test(kind) && { level: 1 }) }];
  });
  // Shapes are stored in the order in which they were drawn, so the title may come last.
  return blocks.sort((a, b) => (b.level ?? 0) - (a.level ?? 0));
}

export function readPptx(file: DocumentFile): Document {
  const parts = unzipSync(officeArchive(file), { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
  const xml = (path: string): Parent => parseDocument(strFromU8(parts[path] ?? new Uint8Array()), { xmlMode: true });
  const links = (path: string): { id: string | undefined; type: string; path: string }[] =>
    all(xml(path.replace(/[^/]+$/, "_rels/$&.rels")), "Relationship").map(({ attribs }) => ({
      id: attribs.Id,
      type: attribs.Type ?? "",
      path: posix.resolve("/", posix.dirname(path), attribs.Target ?? "").slice(1),
    }));
  if (!parts[PRESENTATION]) throw new Error("it has no slides");

  // The presentation's list gives the order; the slides' file names keep that of their creation.
  const paths = new Map(links(PRESENTATION).map(({ id, path }) => [id, path]));
  const blocks = all(xml(PRESENTATION), "sldId").flatMap(({ attribs }, at) => {
    const path = paths.get(Object.entries(attribs).find(([name]) => name.endsWith(":id"))?.[1]);
    if (!path) return [];
    const beside = links(path).filter(({ type }) => /\/(notesSlide|diagramData)$/.test(type));
    const further = beside.flatMap((link) =>
      link.type.endsWith("notesSlide") ? shapeBlocks(xml(link.path)) : [{ text: textOf(xml(link.path)) }],
    );
    return [...shapeBlocks(xml(path)), ...further].map((block) => ({ ...block, slide: at + 1 }));
  });
  return { blocks };
}
