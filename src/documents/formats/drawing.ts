/** The text, charts and SmartArt that Word and PowerPoint draw in the same way. */

import { format } from "numfmt";
import type { Block } from "../document.ts";
import { wholeTable } from "./merged-table.ts";
import { numeral } from "./numerals.ts";
import type { Links } from "./office-container.ts";
import { all, attribute, child, contentOf, type Element, nameOf, type Parent, type Parts } from "./ooxml.ts";

const NUMERALS = { alphaLc: "lowerLetter", alphaUc: "upperLetter", romanLc: "lowerRoman", romanUc: "upperRoman" };

export function drawnText(parent: Parent | undefined): string {
  const counts: number[] = [];
  const lines = all(parent, "p").map((paragraph) => {
    const text = all(paragraph, "t", "br")
      .map((run) => (nameOf(run) === "br" ? "\n" : contentOf(run)))
      .join("");
    if (!text) return "";
    const depth = Math.min(Number(child(paragraph, "pPr")?.attribs.lvl) || 0, 8);
    const { type, startAt = 1 } = child(paragraph, "pPr", "buAutoNum")?.attribs ?? {};
    counts.splice(type ? depth + 1 : depth);
    if (!type) return text;
    counts[depth] = (counts[depth] ?? Number(startAt) - 1) + 1;
    return `${numeral(counts[depth], Object.entries(NUMERALS).find(([name]) => type.startsWith(name))?.[1])}. ${text}`;
  });
  return lines.filter(Boolean).join("\n");
}

/** The values that a chart keeps of its sheet, by their index and as the sheet shows them. */
function pointsOf(data: Parent | undefined): Map<number, string> {
  const pattern = contentOf(all(data, "formatCode")[0]);
  const points = all(data, "pt").map((point): [number, string] => {
    const value = contentOf(child(point, "v"));
    const isNumber = pattern && value.trim() && Number.isFinite(Number(value));
    return [Number(point.attribs.idx), isNumber ? format(pattern, Number(value), { throws: false }).trim() : value];
  });
  return new Map(points);
}

/** An outer level of categories names only the first point of each of its groups. */
function categoriesOf(data: Element | undefined): Map<number, string> {
  const [inner = pointsOf(data), ...outer] = all(data, "lvl").map(pointsOf);
  for (const level of outer) {
    let group = "";
    for (const [at, name] of inner) {
      group = level.get(at) ?? group;
      inner.set(at, `${group} ${name}`);
    }
  }
  return inner;
}

/** A table for each set of categories, with a column for each series. */
function chartBlocks(chart: Parent): Block[] {
  const tables = new Map<string, { columns: string[]; rows: string[][] }>();
  for (const series of all(chart, "ser")) {
    const values = pointsOf(child(series, "val") ?? child(series, "yVal"));
    const named = categoriesOf(child(series, "cat") ?? child(series, "xVal"));
    const categories =
      named.size > 0 ? [...named] : [...values.keys()].map((at): [number, string] => [at, `${at + 1}`]);
    const key = JSON.stringify(categories);
    const table = tables.get(key) ?? { columns: [""], rows: categories.map(([, name]) => [name]) };
    table.columns.push(all(child(series, "tx"), "v").map(contentOf).join(" "));
    for (const [row, [at]] of categories.entries()) table.rows[row]?.push(values.get(at) ?? "");
    if (values.size > 0) tables.set(key, table);
  }
  const titles = all(chart, "title").map((title) => drawnText(title) || contentOf(all(title, "v")[0]));
  return tables.size > 0
    ? [{ text: titles.filter(Boolean).join("\n") }, ...[...tables.values()].flatMap(wholeTable)]
    : [];
}

/** What a `graphicData` element shows from another part. Where nothing can be read, `lose` is told what it was. */
export function graphicBlocks(graphic: Element, { xml }: Parts, links: Links, lose: (what: string) => void): Block[] {
  const [chart, diagram] = [child(graphic, "chart"), child(graphic, "relIds")];
  if (diagram) return [{ text: drawnText(xml(links.get(attribute(diagram, "dm"))?.path)) }];
  const blocks = chart ? chartBlocks(xml(links.get(attribute(chart, "id"))?.path)) : [];
  if (chart && blocks.length === 0) lose("a chart");
  if (all(graphic, "oleObj").length > 0) lose("an embedded file");
  return blocks;
}
