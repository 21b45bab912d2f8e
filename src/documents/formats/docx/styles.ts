/** What a paragraph or a run takes from its style, and from the styles that this is based on. */

import { all, attribute, child, type Element, type Parent } from "../ooxml.ts";

const MAX_BASED_ON = 20;
/** Word stores its own styles under English names. Other programs, and people, use those that they see. */
const HEADING = /^(?:heading|제목|개요|見出し|标题|標題|überschrift|titre|título|titolo|kop|заголовок)\s*([1-9])$/i;
const TITLE = /^(?:title|제목|表題|标题|標題|titel|titre|título|titolo|название)$/i;
/** The outline level of running text. */
const NO_OUTLINE = 9;

export interface Styles {
  /** A paragraph's setting, such as `numPr`, `numId`. */
  ofParagraph(paragraph: Element, ...path: string[]): string | undefined;
  /** A run's setting, such as `sz`. */
  ofRun(run: Element, paragraph: Element, name: string): Element | undefined;
  /** From 1 for a heading, and 0 for the title. */
  levelOf(paragraph: Element): number | undefined;
}

export const styleIdOf = (paragraph: Element): string | undefined => attribute(child(paragraph, "pPr", "pStyle"));

/** A switch is on by being there, unless its value says otherwise. */
export const isOn = (setting: Element | undefined): boolean =>
  setting !== undefined && !/^(0|false|off)$/.test(attribute(setting) ?? "");

export function stylesOf(part: Parent): Styles {
  const listed = all(part, "style");
  const byId = new Map(listed.map((style) => [attribute(style, "styleId"), style]));
  const normal = listed.find(
    (style) => attribute(style, "type") === "paragraph" && attribute(style, "default") === "1",
  );
  const defaults = all(part, "rPrDefault");
  const lineage = (first: Element | undefined): Element[] => {
    const styles: Element[] = [];
    for (let style = first; style && styles.length < MAX_BASED_ON; style = byId.get(attribute(child(style, "basedOn"))))
      styles.push(style);
    return styles;
  };
  const stylesFor = (paragraph: Element): Element[] => lineage(byId.get(styleIdOf(paragraph)) ?? normal);
  const first = (holders: Element[], kind: string, ...path: string[]): Element | undefined =>
    holders.map((holder) => child(holder, kind, ...path)).find(Boolean);
  const ofParagraph: Styles["ofParagraph"] = (paragraph, ...path) =>
    attribute(first([paragraph, ...stylesFor(paragraph)], "pPr", ...path));

  return {
    ofParagraph,
    ofRun(run, paragraph, name) {
      const own = lineage(byId.get(attribute(child(run, "rPr", "rStyle"))));
      return first([run, ...own, ...stylesFor(paragraph), ...defaults], "rPr", name);
    },
    levelOf(paragraph) {
      const names = [styleIdOf(paragraph), ...stylesFor(paragraph).map((style) => attribute(child(style, "name")))];
      if (names.slice(0, 2).some((name = "") => TITLE.test(name))) return 0;
      const outline = Number(ofParagraph(paragraph, "outlineLvl"));
      if (outline >= 0) return outline < NO_OUTLINE ? outline + 1 : undefined;
      return names.map((name = "") => Number(HEADING.exec(name)?.[1])).find(Boolean);
    },
  };
}
