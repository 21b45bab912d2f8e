/** The items of a run. The board is a fold of the run's notes, so that every ending of the run can show it. */

import * as z from "zod";
import type { Json } from "../../core/json.ts";

const BOARD_NOTE = "board";
export const MAX_ITEMS = 10_000;

const text = z.string().optional();
const ids = z.array(z.int()).optional();

const item = z.object({
  /** Its place on the board, from 1. */
  id: z.int(),
  title: z.string(),
  state: z.enum(["done", "failed", "blocked", "not_started"]),
  attempts: z.int(),
  details: text,
  /** The heading that it stood under. */
  section: text,
  needs: ids,
  agent: text,
  doneWhen: z.array(z.string()).optional(),
  /** A model made it up. What a person listed cannot be dropped. */
  planned: z.boolean().optional(),
  /** The items that it was split into. It is done when they are. */
  parts: ids,
  underWay: z.boolean().optional(),
  waitsFor: z.object({ kind: z.enum(["input", "approval", "event"]), name: text, by: text }).optional(),
  /** The code of its last failure, whose message is the `reason`. */
  error: text,
  reason: text,
  hint: text,
  /** The start of its answer, and the run that has the whole. */
  result: text,
  run: text,
  review: text,
  branch: text,
  base: text,
  commit: text,
  /** Its branch is no part of the one that later items build on. */
  aside: z.boolean().optional(),
});

export const boardState = z.object({
  items: z.array(item),
  stopped: z.enum(["budget", "same_failure", "items", "time"]).nullable(),
  /** The limit, or the failure that kept coming. */
  reason: text,
  /** The latest run that has worked on it. */
  run: text,
  language: z.enum(["en", "ko"]),
  /** The goal, or what the list says beside its items. */
  goal: text,
  /** The attachment that the list came in. */
  listFile: text,
  /** A model has yet to plan the goal, or the rest of it. */
  unplanned: z.boolean().optional(),
  /** For each repository, under the name of an agent that works on it, the branch that has the work so far. */
  branches: z.record(z.string(), z.string()).optional(),
});

export type Item = z.output<typeof item>;
export type BoardState = z.output<typeof boardState>;
export type NewItem = Omit<Item, "id" | "state" | "attempts"> & Partial<Pick<Item, "state">>;

/** A note has only the items that changed, so all notes together grow in line with the work. */
type Change = Partial<BoardState>;

/** A policy, a person or the plan has said no to these, which another try must not wear down. */
export const REFUSED: readonly string[] = ["policy_denied", "not_approved", "dropped"];

export class Board {
  readonly state: BoardState = { items: [], stopped: null, language: "en" };
  readonly #note: ((kind: string, data: Json) => void) | undefined;

  constructor(note?: (kind: string, data: Json) => void) {
    this.#note = note;
  }

  static fromNotes(notes: readonly { kind: string; data: Json }[]): Board | undefined {
    const changes = notes.filter(({ kind }) => kind === BOARD_NOTE);
    const board = new Board();
    for (const { data } of changes) board.change(data as Change);
    return changes.length > 0 ? board : undefined;
  }

  get items(): readonly Item[] {
    return this.state.items;
  }

  get(id: number): Item {
    const found = this.items[id - 1];
    if (!found) throw new RangeError(`The board has no item ${id}.`);
    return found;
  }

  change(change: Change): void {
    const { items = [], ...rest } = change;
    Object.assign(this.state, rest);
    for (const changed of items) this.state.items[changed.id - 1] = changed;
    this.#note?.(BOARD_NOTE, change);
  }

  add(added: readonly NewItem[]): Item[] {
    const first = this.items.length + 1;
    const items = added.map(({ title, state = "not_started", ...rest }, index) => ({
      ...{ id: first + index, title, state, attempts: 0 },
      ...rest,
    }));
    if (items.length > 0) this.change({ items });
    return items;
  }

  update(id: number, fields: Partial<Item>): Item {
    this.change({ items: [{ ...this.get(id), ...fields }] });
    return this.get(id);
  }

  /** Those of an item's needs and parts that are not done. */
  lacking({ needs = [], parts = [] }: Item): number[] {
    return [...needs, ...parts].filter((id) => this.get(id).state !== "done");
  }
}
