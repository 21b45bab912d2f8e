/** Word's numbering for Markdown's lists. */

import { type INumberingOptions, LevelFormat } from "docx";
import { newId } from "../../../core/ids.ts";
import { INDENT } from "./styles.ts";

const LEVELS = 9;

/** The library goes through the whole document once for each numbering. Further lists have their numbers as text. */
const MAX_NUMBERINGS = 100;

type Numbering = { reference: string; level: number };

/** What stands before an item. */
export type Marker = { numbering: Numbering } | { text: string };

export class Lists {
  /** The library replaces a numbering's name wherever it stands in the text, so no text may be able to hold it. */
  readonly #prefix = newId();
  readonly #configs = new Map<string, INumberingOptions["config"][number]>();
  readonly #open: { numbering?: Numbering | undefined; last?: number }[] = [];

  get depth(): number {
    return this.#open.length;
  }

  get options(): INumberingOptions {
    return { config: [...this.#configs.values()] };
  }

  open(): void {
    this.#open.push({});
  }

  close(): void {
    this.#open.pop();
  }

  /** An item keeps the number that it was written with, as a quoted clause must. "1. 1. 1." still counts up. */
  item(number: number | undefined): Marker {
    const list = this.#open.at(-1) ?? {};
    const counts = number === undefined || number === (list.last ?? 0) + 1 || (number === 1 && list.last === 1);
    const hasRoom = number === undefined || this.#configs.size < MAX_NUMBERINGS;
    if (!list.numbering || !counts) list.numbering = hasRoom ? this.#numbering(number) : undefined;
    list.last = number;
    return list.numbering ? { numbering: list.numbering } : { text: `${number}. ` };
  }

  #numbering(start: number | undefined): Numbering {
    const reference = `${this.#prefix}-${start === undefined ? "bullets" : this.#configs.size}`;
    const levels = Array.from({ length: LEVELS }, (_, level) => ({
      ...(start === undefined
        ? { format: LevelFormat.BULLET, text: level % 2 ? "–" : "•" }
        : { format: LevelFormat.DECIMAL, text: `%${level + 1}.`, start }),
      level,
      style: { paragraph: { indent: { left: INDENT * (level + 1), hanging: 360 } } },
    }));
    this.#configs.set(reference, { reference, levels });
    return { reference, level: Math.min(this.depth, LEVELS) - 1 };
  }
}
