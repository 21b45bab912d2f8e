/** The items of a run. The board is a fold of the run's notes, so that every ending of the run can show it. */

import type * as z from "zod";
import type { Json } from "../../core/json.ts";
import type { boardState } from "./board-state.ts";

export const BOARD_NOTE = "board";
export const MAX_ITEMS = 10_000;

export type BoardState = z.output<typeof boardState>;
export type Item = BoardState["items"][number];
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
    const items = added.map(({ title, state = "not_started", ...rest }, index): Item => {
      return { id: first + index, title, state, attempts: 0, ...rest };
    });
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
