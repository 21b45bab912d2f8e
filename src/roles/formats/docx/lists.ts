/** Word's numbering for Markdown's lists. */

import { type INumberingOptions, LevelFormat } from "docx";
import { newId } from "../../../core/ids.ts";
import { INDENT } from "./styles.ts";

const LEVELS = 9;

export type Numbering = { reference: string; level: number };

export class Lists {
  /** The library replaces a numbering's name wherever it stands in the text, so no text may be able to hold it. */
  readonly #prefix = newId();
  readonly #configs = new Map<string, INumberingOptions["config"][number]>();
  readonly #open: { numbering?: Numbering; last?: number }[] = [];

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
  item(number: number | undefined): Numbering {
    const list = this.#open.at(-1) ?? {};
    const counts = number === undefined || number === (list.last ?? 0) + 1 || (number === 1 && list.last === 1);
    if (!list.numbering || !counts) list.numbering = this.#numbering(number);
    list.last = number;
    return list.numbering;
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
