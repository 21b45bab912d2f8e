/** The numbers of lists, clauses and headings, which Word counts as it shows them and does not store. */

import { numeral } from "../numerals.ts";
import { all, attribute, child, childrenOf, type Element, type Parent } from "../ooxml.ts";
import { type Styles, styleIdOf } from "./styles.ts";

const DEEPEST = 8;
const MAX_PATTERN_CHARS = 60;

const atDepth = (parent: Element | undefined, name: string, depth: number): Element | undefined =>
  childrenOf(parent, name).find((element) => Number(attribute(element, "ilvl")) === depth);

/** Gives each paragraph's number or bullet, or "", when it is called for them in order. */
export function numberer(part: Parent, styles: Styles): (paragraph: Element) => string {
  const schemes = new Map(all(part, "abstractNum").map((scheme) => [attribute(scheme, "abstractNumId"), scheme]));
  const byStyle = new Map([...schemes.values()].map((scheme) => [attribute(child(scheme, "styleLink")), scheme]));
  const lists = new Map(all(part, "num").map((list) => [attribute(list, "numId"), list]));
  // Lists of one scheme go on counting, unless one says where it starts.
  const counters = new Map<Element, number[]>();
  const restarted = new Set<Element>();

  return (paragraph) => {
    const list = lists.get(styles.ofParagraph(paragraph, "numPr", "numId") ?? "");
    const named = schemes.get(attribute(child(list, "abstractNumId")));
    const scheme = byStyle.get(attribute(child(named, "numStyleLink")) ?? "") ?? named;
    if (!list || !scheme) return "";
    const ofStyle = childrenOf(scheme, "lvl").find(
      (level) => attribute(child(level, "pStyle")) === (styleIdOf(paragraph) ?? ""),
    );
    const depth = Math.min(
      Number(styles.ofParagraph(paragraph, "numPr", "ilvl") ?? attribute(ofStyle, "ilvl")) || 0,
      DEEPEST,
    );
    const setting = (at: number, name: string): Element | undefined =>
      child(child(atDepth(list, "lvlOverride", at), "lvl") ?? atDepth(scheme, "lvl", at), name);
    const startOf = (at: number): number => Number(attribute(setting(at, "start")) ?? 1);

    const counts = counters.get(scheme) ?? [];
    counters.set(scheme, counts);
    const restart = child(atDepth(list, "lvlOverride", depth), "startOverride");
    if (restart && !restarted.has(restart)) counts[depth] = Number(attribute(restart));
    else counts[depth] = (counts[depth] ?? startOf(depth) - 1) + 1;
    if (restart) restarted.add(restart);
    counts.splice(depth + 1);

    if (attribute(setting(depth, "numFmt")) === "bullet") return "•";
    const pattern = attribute(setting(depth, "lvlText"))?.slice(0, MAX_PATTERN_CHARS) ?? "";
    return pattern.replace(/%([1-9])/g, (_, place: string) => {
      const at = Number(place) - 1;
      const format = setting(depth, "isLgl") ? "decimal" : attribute(setting(at, "numFmt"));
      counts[at] ??= startOf(at);
      return format === "none" ? "" : numeral(counts[at], format);
    });
  };
}
