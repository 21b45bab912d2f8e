import type { Basis } from "../../core/agent/content.ts";
import { unfinishedSecret } from "../../core/redaction/logger.ts";
import type { Attempt } from "./attempt.ts";

/** The text of one streamed `generate` or `call`. */
export interface TextStream {
  append(chunk: string, basis?: Basis): void;
  set(text: string, basis?: Basis): void;
}

/**
 * The answer as it is being written: the agent's own text, and then that of its latest streamed operation.
 * Only what the log does not already say is appended, so a resume doubles nothing.
 */
export class AnswerText {
  readonly #attempt: Attempt;
  readonly #replaying: () => boolean;
  #secrets: readonly string[];
  /** The end of the text, kept back while it may be the start of a secret that the log would not see whole. */
  #held = "";
  #own = "";
  #streamed = "";
  /** Streams are numbered, and only the latest that has written is shown. */
  #streams = 0;
  #shown = 0;
  #basis: Basis | undefined;
  /** The log holds exactly this text, less what is held, so a chunk can be appended without comparing. */
  #inStep: boolean;

  constructor(attempt: Attempt, replaying: () => boolean, secrets: readonly string[]) {
    this.#secrets = secrets;
    this.#attempt = attempt;
    this.#replaying = replaying;
    this.#inStep = attempt.view.text === "";
  }

  get text(): string {
    return this.#own + this.#streamed;
  }

  write(chunk: string, basis?: Basis): void {
    if (chunk) {
      this.#own += this.#streamed + chunk;
      this.#streamed = "";
      this.#shown = this.#streams + 1;
    }
    this.#emit(chunk, basis);
  }

  stream(): TextStream {
    this.#streams += 1;
    const number = this.#streams;
    let begun = false;
    const set = (text: string, basis?: Basis): void => {
      if (number < this.#shown || (begun && text === this.#streamed)) return;
      begun = true;
      this.#shown = number;
      this.#inStep &&= this.#streamed === "";
      this.#streamed = text;
      // A peer's "nothing found" is not shown, since its badge would outlast it if the next peer failed or gave none.
      if (basis === "none") this.#inStep = false;
      else this.#emit(text, basis);
    };
    const append = (chunk: string, basis?: Basis): void => {
      if (!begun || number !== this.#shown) return set(chunk, basis);
      if (basis === "none") return set(this.#streamed + chunk, basis);
      this.#streamed += chunk;
      this.#emit(chunk, basis);
    };
    return { set, append };
  }

  /** No more text will come, so what was kept back is no secret. */
  finish(): void {
    this.#secrets = [];
    if (this.#held) this.#emit("", undefined);
  }

  #safePart(text: string): string {
    this.#held = unfinishedSecret(text, this.#secrets);
    return text.slice(0, text.length - this.#held.length);
  }

  #emit(chunk: string, newBasis: Basis | undefined): void {
    const attempt = this.#attempt;
    this.#basis = newBasis ?? this.#basis;
    if (attempt.stopped) return;
    const basis = this.#basis === attempt.view.basis ? undefined : this.#basis;
    if (this.#inStep) {
      const text = this.#safePart(this.#held + chunk);
      if (text || basis) attempt.append({ type: "text_written", text, basis });
      return;
    }
    const text = this.#safePart(this.text);
    const logged = attempt.view.text;
    if (this.#replaying() || logged.startsWith(text)) {
      this.#inStep = logged === text;
      return;
    }
    const replace = !text.startsWith(logged);
    attempt.append({ type: "text_written", text: replace ? text : text.slice(logged.length), replace, basis });
    this.#inStep = true;
  }
}
