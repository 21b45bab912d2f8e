/** What an agent's function asks of the journal, and the key under which it is recorded. */

import type { Memory } from "../../core/agent/memory.ts";
import { TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import type { Earlier } from "../../core/task/events.ts";
import type { Branch } from "../attempt/pace.ts";
import type { Guard } from "../policy/guard.ts";
import type { Doubt } from "./repeat.ts";

/** What an operation is given while it is performed. */
export interface Performance {
  key: string;
  branch: Branch;
  /** It was begun before, or its like was, and nothing says that it had no effect. */
  mayHaveHappened: boolean;
  /** It is new, and an earlier try had an effect of its name that this one has not asked for. */
  mayBeReworded: boolean;
  /** Asks the person whether to do it again, and throws unless they say yes. */
  confirmRepeat(doubt?: Doubt): Promise<void>;
  noteEffect(): void;
}

type Wait = "ask" | "approve" | "sleep" | "waitFor" | "watch";
export type OperationKind = "step" | "call" | "generate" | "emit" | `memory.${keyof Memory}` | Wait;

export interface Operation<Stored, Result = Stored> {
  kind: OperationKind;
  name: string;
  /** Its input, or the key that stands for it. */
  identity: unknown;
  /** A step's key, which is part of its name in the journal and is not shown. */
  suffix?: string | undefined;
  /** The identity under which 0.1.0 recorded it, where that differs. */
  formerIdentity?: unknown;
  /** The name of the step that it takes back, or false if it is known to take none back. */
  undoes?: string | false | undefined;
  /** Whether an earlier try's outcome stands for it, where its name does not say all. */
  fits?(earlier: Earlier): boolean;
  /** Whether, once begun, it goes on elsewhere, so that no rule can take it back. By default a wait does. */
  isUnderWay?(key: string): boolean;
  watcher?: Branch["watcher"];
  /** Withdraws a wait, which then fails with `canceled`. */
  signal?: AbortSignal | undefined;
  perform(performance: Performance): Promise<Stored>;
  /** Runs at the moment that the result is handed to the agent, first time and replay alike. */
  restore(stored: Stored): Result | Promise<Result>;
}

/** An operation that the function has asked for. */
export interface Request {
  key: string;
  label: string;
  /** The number of the result in direct answer to which the function asked for it. */
  follows: number | undefined;
  /** How many results the function had been given by then. */
  began: number;
  /** For a step, a digest of the label of the result that led to it. */
  after: string | undefined;
  undoes: string | false | undefined;
  node: string | undefined;
  guard: Guard | undefined;
  operation: Operation<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export type Named = Pick<Operation<unknown>, "kind" | "name" | "identity" | "formerIdentity" | "suffix">;

export function baseOf({ kind, name, suffix, identity }: Named): string {
  return derivedId(kind, suffix === undefined ? name : `${name} ${suffix}`, identity);
}

/** Tells like operations apart by the order in which they are asked for: `BASE#1`, `BASE#2`. */
export class Occurrences {
  readonly #counts = new Map<string, number>();

  count(base: string): number {
    return this.#counts.get(base) ?? 0;
  }

  nextKey(base: string): string {
    return `${base}#${this.count(base) + 1}`;
  }

  take(base: string): string {
    const key = this.nextKey(base);
    this.#counts.set(base, this.count(base) + 1);
    return key;
  }
}

export function nested(kind: string, step: string): TeamError {
  return new TeamError("nested_operation", `task.${kind} was used inside the step "${step}".`, {
    hint: "A step is recorded as a whole. Move the operation out of it.",
  });
}

/** How an operation is named in the log, and to people. */
export function labelOf(kind: OperationKind, name: string | undefined): string {
  return name ? `${kind} ${JSON.stringify(name.slice(0, 60))}` : kind;
}

/** The log stores an operation's kind only as the first word of its label. */
export function kindOf(label: string | undefined): OperationKind | undefined {
  return label?.split(" ", 1)[0] as OperationKind | undefined;
}
