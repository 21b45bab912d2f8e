import { type Document, type DocumentFile, omissionOf } from "../../document.ts";
import { graphicBlocks } from "../drawing.ts";
import { outlined, type Ranked, rankOf, TITLE_RANK } from "../headings.ts";
import { pathsOf } from "../office-container.ts";
import { all, attribute, child, childrenOf, contentOf, type Element, nameOf, type Parent, partsOf } from "../ooxml.ts";
import { numberer } from "./numbering.ts";
import { isOn, stylesOf } from "./styles.ts";
import { wordTable } from "./table.ts";

/** With the type that all of its text has at least. Sizes are in half points. */
type Paragraph = Ranked & { size?: number; bold?: boolean };

const DEFAULT_SIZE = 20;
const MARKS: Record<string, string> = { tab: " ", br: "\n", cr: "\n", noBreakHyphen: "-" };
const NOTE_KINDS = ["footnote", "endnote"];

function bodySizeOf(paragraphs: Paragraph[]): number {
  const chars = new Map<number, number>();
  for (const { size, text, level } of paragraphs)
    if (size && !level) chars.set(size, (chars.get(size) ?? 0) + text.length);
  return [...chars].sort((a, b) => b[1] - a[1])[0]?.[0] ?? DEFAULT_SIZE;
}

/** Tracked changes are read as accepted. */
export function readDocx(file: DocumentFile): Document {
  const parts = partsOf(file);
  const [main = "word/document.xml"] = pathsOf(parts.links(""), "officeDocument");
  const [body] = all(parts.xml(main), "body");
  if (!body) throw new Error("it has no body");
  const links = parts.links(main);
  const linked = (type: string): Parent[] => pathsOf(links, type).map(parts.xml);
  const styles = stylesOf(linked("styles")[0] ?? { children: [] });
  const numberOf = numberer(linked("numbering")[0] ?? { children: [] }, styles);
  const listed = NOTE_KINDS.flatMap((kind) => all(linked(`${kind}s`)[0], kind));
  const notes = new Map(listed.map((note) => [`${nameOf(note)}Reference ${attribute(note, "id")}`, note]));
  const lost = new Set<string>();
  let noted = 0;

  /** A run's part as text. What it anchors, such as a footnote or a text box, goes into `after`. */
  function partText(part: Element, after: Paragraph[][]): string {
    const name = nameOf(part);
    const key = `${name} ${attribute(part, "id")}`;
    const note = notes.get(key);
    if (note && notes.delete(key)) {
      const mark = `[${++noted}]`;
      const text = blocksOf(note).map((block) => block.text);
      after.push([{ text: `${mark} ${text.join("\n")}` }]);
      return mark;
    }
    if (name === "t") return contentOf(part);
    if (name === "object") lost.add("an embedded file");
    for (const graphic of all(part, "graphicData"))
      after.push(graphicBlocks(graphic, parts, links, (what) => lost.add(what)));
    after.push(all(part, "txbxContent").flatMap(blocksOf));
    return MARKS[name] ?? "";
  }

  function paragraphBlocks(paragraph: Element): Paragraph[] {
    const after: Paragraph[][] = [];
    let [text, size, bold] = ["", Infinity, true];
    for (const run of all(paragraph, "r", "del", "moveFrom")) {
      const setting = (name: string): Element | undefined => styles.ofRun(run, paragraph, name);
      if (nameOf(run) !== "r" || isOn(setting("vanish"))) continue;
      const own = childrenOf(run)
        .map((part) => partText(part, after))
        .join("");
      const isExponent =
        attribute(child(run, "rPr", "vertAlign")) === "superscript" && /^\d/.test(own) && /\d$/.test(text.slice(-1));
      text += isExponent ? `^${own}` : own;
      if (!/\p{L}/u.test(own)) continue;
      size = Math.min(size, Number(attribute(setting("sz"))) || DEFAULT_SIZE);
      bold &&= isOn(setting("b"));
    }
    const number = child(paragraph, "pPr", "rPr", "del") ? "" : numberOf(paragraph);
    if (!text.trim()) return after.flat();
    const level = styles.levelOf(paragraph);
    const look = level === 0 ? { rank: TITLE_RANK } : level ? { level } : size < Infinity && { size, bold };
    return [{ text: `${number} ${text.trim()}`.trim(), ...look }, ...after.flat()];
  }

  function blocksOf(parent: Parent): Paragraph[] {
    return all(parent, "p", "tbl", "altChunk").flatMap((element) => {
      if (nameOf(element) === "altChunk") lost.add("an embedded file");
      return nameOf(element) === "tbl" ? wordTable(element, blocksOf) : paragraphBlocks(element);
    });
  }

  const paragraphs = blocksOf(body);
  const bodySize = bodySizeOf(paragraphs);
  const ranked = paragraphs.map(({ size, bold = false, ...block }) =>
    size ? { ...block, rank: rankOf(block.text, { scale: size / bodySize, bold }) } : block,
  );
  const { blocks, ...named } = outlined(ranked, parts.title);
  // A letterhead may be all that says whose document this is.
  const running = ["header", "footer"].flatMap(linked).flatMap(blocksOf);
  const once = new Set(running.flatMap(({ text }) => (/\p{L}{2}/u.test(text.replace(/page|of/gi, "")) ? text : [])));
  return { ...named, blocks: [...blocks, ...[...once].map((text) => ({ text }))], ...omissionOf(lost) };
}
