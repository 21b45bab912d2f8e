/** The parts of a Word or PowerPoint file. Elements go by local name, since a writer chooses its own prefixes. */

import { unzipSync } from "fflate";
import { DomUtils, parseDocument } from "htmlparser2";
import type { DocumentFile } from "../document.ts";
import { type Links, linksOf, officeArchive } from "./office-container.ts";

export type Element = ReturnType<typeof DomUtils.findAll>[number];
export type Parent = Pick<Element, "children">;

export interface Parts {
  /** Empty for a part that the file lacks. */
  xml(path: string | undefined): Parent;
  links(path: string): Links;
  /** The title in the file's properties. */
  title: string;
}

export const nameOf = ({ name }: Element): string => name.slice(name.indexOf(":") + 1);

/** Without the fallbacks that repeat their content for older programs. */
export function childrenOf(parent: Parent | undefined, name?: string): Element[] {
  const elements = parent?.children.filter((node) => DomUtils.isTag(node)) ?? [];
  return elements.filter((element) => (name ? nameOf(element) === name : nameOf(element) !== "Fallback"));
}

/** The outermost elements with one of these names. */
export function all(parent: Parent | undefined, ...names: string[]): Element[] {
  return childrenOf(parent).flatMap((element) => (names.includes(nameOf(element)) ? element : all(element, ...names)));
}

export function child(parent: Parent | undefined, name: string, ...further: string[]): Element | undefined {
  const [found] = childrenOf(parent, name);
  const [next, ...rest] = further;
  return next ? child(found, next, ...rest) : found;
}

export function attribute(element: Element | undefined, name = "val"): string | undefined {
  const attributes = element?.attribs ?? {};
  return Object.entries(attributes).find(([key]) => key.endsWith(`:${name}`))?.[1] ?? attributes[name];
}

export const contentOf = (element: Element | undefined): string => (element ? DomUtils.textContent(element) : "");

export function partsOf(file: DocumentFile): Parts {
  const parts = unzipSync(officeArchive(file), { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
  const xml = (path = ""): Parent => parseDocument(new TextDecoder().decode(parts[path]), { xmlMode: true });
  const links = (path: string): Links => linksOf(path, (listing) => parts[listing]);
  return { xml, links, title: contentOf(all(xml("docProps/core.xml"), "title")[0]) };
}
