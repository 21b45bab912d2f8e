import { errorInfo, messageOf, TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import type { Redact } from "../../core/redaction/logger.ts";
import type { Outcome } from "../../core/task/events.ts";
import { restoreReply, storeReply, withBytes } from "../../core/task/parts.ts";
import { literal } from "../../core/text/patterns.ts";
import type { Attempt } from "../attempt/attempt.ts";

/** Reads JSON with each of these texts replaced by its counterpart, wherever it stands in a string. */
function replacer(counterparts: ReadonlyMap<string, string>): (json: string) => unknown {
  const texts = [...counterparts.keys()].sort((a, b) => b.length - a.length);
  const inJson = texts.map((text) => JSON.stringify(text).slice(1, -1));
  const pattern = new RegExp(texts.map(literal).join("|"), "g");
  const replace = (_key: string, item: unknown): unknown =>
    typeof item === "string" ? item.replace(pattern, (found) => counterparts.get(found) ?? found) : item;
  return (json) => JSON.parse(json, inJson.some((text) => json.includes(text)) ? replace : undefined);
}

/** A secret in a result is stored as a mark that stands for it: the store never has it, and the agent gets it back. */
export interface Seals {
  seal(json: string): unknown;
  unseal(json: string): unknown;
}

export function sealsFor(secrets: readonly string[]): Seals {
  const marks = secrets.map((secret) => [secret, `[secret ${derivedId(secret).slice(0, 16)}]`] as const);
  return { seal: replacer(new Map(marks)), unseal: replacer(new Map(marks.map(([secret, mark]) => [mark, secret]))) };
}

/** Results and errors, to and from the form in which the journal keeps them. */
export class Outcomes {
  readonly #attempt: Attempt;
  readonly #seals: Seals;
  readonly #redact: Redact;

  constructor(attempt: Attempt, { seals, redact }: { seals: Seals; redact: Redact }) {
    this.#attempt = attempt;
    this.#seals = seals;
    this.#redact = redact;
  }

  ofValue(value: unknown): Outcome {
    return this.#seals.seal(JSON.stringify({ value })) as Outcome;
  }

  ofFailure(error: unknown): Outcome {
    if (error instanceof TeamError) {
      const partial = error.partial && this.#attempt.keep(storeReply(error.partial));
      return this.#redact({ error: errorInfo(error), partial });
    }
    const { name = "Error", code } = error instanceof Object ? (error as { name?: string; code?: unknown }) : {};
    return this.#redact({ thrown: { name, message: messageOf(error), ...(typeof code === "string" && { code }) } });
  }

  /** Gives a copy of the value, or throws the error. The agent gets these the first time too, so a replay is alike. */
  async open({ value, error, partial, thrown }: Outcome): Promise<unknown> {
    if (thrown) throw Object.assign(new Error(thrown.message), thrown);
    if (error) throw TeamError.from(error, partial && (await withBytes(restoreReply(partial, this.#attempt.read))));
    return value === undefined ? value : this.#seals.unseal(JSON.stringify(value));
  }
}
