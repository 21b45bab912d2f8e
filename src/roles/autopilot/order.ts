/** What an item's agent is sent. */

import type { Peer } from "../../core/agent/agent.ts";
import type { Content, TaskFile } from "../../core/agent/content.ts";
import { isObject, type Json, type JsonObject } from "../../core/json.ts";
import { excerpt } from "../../core/text/excerpt.ts";
import { can } from "../peers/abilities.ts";
import type { Board, Item } from "./board.ts";

const GOAL_CHARS = 4000;

export interface Material {
  board: Board;
  /** The request's data, which every item gets. */
  data: Json | undefined;
  filesFor(item: Item): TaskFile[];
}

export function wordsOf({ title, details }: Item): string {
  return details ? `${title}\n${details}` : title;
}

/** A file goes to the items that name it, and to all if none does. */
export function sharingOut(files: readonly TaskFile[], board: Board): Material["filesFor"] {
  const names = (item: Item, { name }: TaskFile): boolean => wordsOf(item).includes(name);
  const common = new Set(files.filter((file) => !board.items.some((item) => names(item, file))));
  return (item) => files.filter((file) => common.has(file) || names(item, file));
}

export function orderFor(
  item: Item,
  peer: Peer,
  { board, data, filesFor }: Material,
  { start, advice }: { start: JsonObject | undefined; advice: string | undefined },
): Content {
  const { needs = [], doneWhen = [], section } = item;
  const background = [excerpt(board.state.goal ?? "", GOAL_CHARS), section].filter(Boolean).join("\n");
  const results = needs.map((id) => board.get(id)).filter(({ result }) => result);
  const parts = [
    doneWhen.length > 0 && `Done when:\n${doneWhen.map((line) => `- ${line}`).join("\n")}`,
    advice && `About the last attempt:\n${advice}`,
    ...results.map(({ title, result }) => `Result of "${title}":\n${result}`),
    background && `Do only this item. It is part of:\n${background}`,
  ];
  // A search takes every word for a part of its query.
  const isQuery = can(peer, "documents") || can(peer, "web-search");
  return {
    text: [wordsOf(item), ...(isQuery ? [] : parts)].filter(Boolean).join("\n\n"),
    data: start ? { ...(isObject(data) && data), ...start } : data,
    files: filesFor(item),
  };
}
