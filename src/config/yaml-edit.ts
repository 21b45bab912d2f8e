/**
 * Changes one value of a YAML text. Printing a document again would rewrap and respace all of it, so the document only
 * says where the value stands, and every other byte stays.
 */

import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { type Json, stableJson } from "../core/json.ts";

type Key = string | number;

export type Edit = { path: readonly Key[] } & (
  | { set: Json }
  /** Adds a sentence to a text. */
  | { append: string }
  /** Puts an item in a list, before the first that equals `before`, or else last. */
  | { insert: Json; before?: unknown }
  /** Takes the first such item out of a list. */
  | { remove: unknown }
);

type Splice = [from: number, to: number, text: string];

function parsed(text: string): Document {
  return parseDocument(text, { merge: true });
}

/** On one line, and fit to stand inside brackets. */
function inline(value: Json): string {
  const options = { collectionStyle: "flow", lineWidth: 0, doubleQuotedMinMultiLineLength: Infinity } as const;
  const written = stringify([value], { ...options, flowCollectionPadding: true })
    .trim()
    .slice(1, -1)
    .trim();
  return written.includes("\n") ? JSON.stringify(value) : written;
}

function spanOf(item: unknown): [start: number, end: number] {
  if (isPair(item)) return [spanOf(item.key)[0], spanOf(item.value ?? item.key)[1]];
  // A block's own range runs on over the comments that follow it.
  if (isCollection(item) && !item.flow) return [item.range?.[0] ?? 0, spanOf(item.items.at(-1))[1]];
  return isNode(item) && item.range ? [item.range[0], item.range[1]] : [0, 0];
}

function lineStart(text: string, at: number): number {
  return text.lastIndexOf("\n", at - 1) + 1;
}

/** Before the line break of the line in which something ends. */
function lineEnd(text: string, end: number): number {
  const last = text.slice(0, end).trimEnd().length;
  return last + text.slice(last).search(/\r?\n|$/);
}

function adding(text: string, collection: YAMLMap | YAMLSeq, index: number, entry: string): Splice {
  const { items, flow } = collection;
  const [start] = spanOf(collection);
  const end = spanOf(items[index - 1])[1];
  if (flow && index === 0) return [start + 1, start + 1, items.length > 0 ? `${entry}, ` : entry];
  if (flow) return [end, end, `, ${entry}`];
  const indent = " ".repeat(start - lineStart(text, start) - Number(start > 0 && text[start - 1] === "\ufeff"));
  const [line, eol] = [`${isSeq(collection) ? "- " : ""}${entry}`, text.includes("\r\n") ? "\r\n" : "\n"];
  return index === 0
    ? [start, start, `${line}${eol}${indent}`]
    : [lineEnd(text, end), lineEnd(text, end), `${eol}${indent}${line}`];
}

function removing(text: string, { items, flow, range }: YAMLSeq, index: number): Splice {
  const [start, end] = spanOf(items[index]);
  if (items.length === 1) return [range?.[0] ?? 0, flow ? (range?.[1] ?? 0) : end, flow ? "[]" : "  []"];
  if (!flow) return [lineEnd(text, lineStart(text, start)), lineEnd(text, end), ""];
  return index === 0 ? [start, spanOf(items[1])[0], ""] : [spanOf(items[index - 1])[1], end, ""];
}

function setting(text: string, document: Document, path: readonly Key[], value: Json): Splice {
  const node = document.getIn(path, true);
  if (node !== undefined) {
    const [start, end] = spanOf(node);
    return [start, text.slice(0, end).trimEnd().length, `${text[start - 1] === ":" ? " " : ""}${inline(value)}`];
  }
  const [above, key = ""] = [path.slice(0, -1), path.at(-1)];
  const map = above.length === 0 ? document.contents : document.getIn(above, true);
  if (!isMap(map)) return setting(text, document, above, { [key]: value });
  // A team's own settings stand above its agents.
  const agents = above.length === 0 ? map.items.findIndex((pair) => String(pair.key) === "agents") : -1;
  return adding(text, map, agents < 0 ? map.items.length : agents, `${key}: ${inline(value)}`);
}

/** Gives the value that the edit leaves at its path, and the change of the text that leads to it. */
function planned(text: string, document: Document, edit: Edit, old: unknown): [Json, Splice] {
  const node = document.getIn(edit.path, true);
  const whole = (value: Json): [Json, Splice] => [value, setting(text, document, edit.path, value)];
  if ("set" in edit) return whole(edit.set);
  if ("append" in edit) {
    const value = `${String(old ?? "").trimEnd()} ${edit.append}`.trim();
    if (!isScalar(node) || !node.type?.startsWith("BLOCK")) return whole(value);
    const end = lineEnd(text, spanOf(node)[1]);
    const margin = /\r?\n *(?=\S)/.exec(text.slice(spanOf(node)[0]))?.[0];
    return [value, [end, end, `${margin}${edit.append}`]];
  }
  const items: Json[] = Array.isArray(old) ? old : [];
  const found = items.findIndex(
    (item) => stableJson(item) === stableJson("remove" in edit ? edit.remove : edit.before),
  );
  const index = found < 0 ? items.length : found;
  const value = "remove" in edit ? items.toSpliced(index, 1) : items.toSpliced(index, 0, edit.insert);
  if (!isSeq(node)) return whole(value);
  return [value, "remove" in edit ? removing(text, node, index) : adding(text, node, index, inline(edit.insert))];
}

/** Throws where the edit would change anything else, as it would through an anchor. */
export function edited(text: string, edit: Edit): string {
  const document = parsed(text);
  // Through JSON, so that an alias is a copy.
  const expected = JSON.parse(JSON.stringify(document.toJS()));
  const holder = edit.path
    .slice(0, -1)
    .reduce((map, key) => Object.assign(map, { [key]: map[key] ?? {} })[key], expected);
  const key = edit.path.at(-1) ?? "";
  const [value, [from, to, put]] = planned(text, document, edit, holder[key]);
  holder[key] = value;
  const result = text.slice(0, from) + put + text.slice(to);
  const gist = (data: unknown): string =>
    stableJson(data)
      .replace(/(?:\\n| )+/g, " ")
      .replaceAll(' "', '"');
  const after = parsed(result);
  if (after.errors.length === 0 && gist(after.toJS()) === gist(expected)) return result;
  throw new Error(`${edit.path.join(".")} cannot be changed alone, as when it is shared through an anchor.`);
}
