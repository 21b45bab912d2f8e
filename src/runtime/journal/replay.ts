import { TeamError } from "../../core/errors.ts";
import type { Bilingual } from "../../core/text/language.ts";
import { PendingWork } from "../scope.ts";
import type { Recording } from "./recording.ts";

/** Looks are counted, and not time, so that a slow or frozen machine only makes them take longer. */
const LOOK_MS = 100;
/** Work on a shared connection or a shared promise cannot be seen, and this many looks give it time to show. */
const LOOKS_TO_DIVERGE = 20;
const LOOKS_TO_WARN = 100;

const ADVICE =
  "Nothing is lost. If the agent's code or prompts changed, roll that back or guard it with task.patched, restart the team, and `a2a-team retry RUN` goes on with the task's results, answers, approvals and deadlines. Otherwise move clocks and random values into task.step, or give the operation a key.";

/** Where a replay stands while the function waits for something that it cannot be given yet. */
export interface Standstill {
  /** What the function has asked for, and has no result of. */
  waiting: readonly { key: string; label: string }[];
  /** How many results it has been handed. */
  handed: number;
  returned: boolean;
}

interface Listener {
  onDiverged(error: TeamError): void;
  onSuspected(warning: Bilingual): void;
}

/**
 * The recorded operations that a resumed function has yet to ask for. However long it takes, it has diverged only if
 * it has done something else in their place, and has nothing under way that could still lead to them.
 */
export class Replay {
  /** Set while the function has long stood still with no proof of either. */
  suspicion: TeamError | undefined;
  readonly pending: PendingWork = new PendingWork();
  readonly #recording: Recording;
  readonly #listener: Listener;
  /** The finished ones first, in the order in which their results are due. */
  readonly #unvisited: Set<string>;
  #timer: NodeJS.Timeout | undefined;

  constructor(recording: Recording, listener: Listener) {
    this.#recording = recording;
    this.#listener = listener;
    this.#unvisited = new Set([...recording.finished.keys(), ...recording.started.keys()]);
  }

  get hasVisitedAll(): boolean {
    return this.#unvisited.size === 0;
  }

  /** Whether it is the next that the function is to ask for. */
  isNext(key: string): boolean {
    return (
      this.#unvisited.has(key) && [...this.#recording.started.keys()].find((own) => this.#unvisited.has(own)) === key
    );
  }

  visit(key: string): void {
    this.#unvisited.delete(key);
  }

  /** Watches a standstill until `moved` ends it. */
  watch(standstill: Standstill): void {
    const departure = this.#departure(standstill);
    let quietLooks = 0;
    this.#timer = setInterval(() => {
      quietLooks = this.pending.isEmpty ? quietLooks + 1 : 0;
      if (departure && quietLooks === LOOKS_TO_DIVERGE) this.#listener.onDiverged(this.#error(departure));
      if (quietLooks !== LOOKS_TO_WARN) return;
      this.suspicion = this.#error("it has not asked for it");
      this.#listener.onSuspected({
        en: `${this.suspicion.message} The task waits for that. ${ADVICE}`,
        ko: `재개된 작업이 기록된 단계에 이르지 못해 기다리고 있습니다. 잃은 것은 없습니다. ${this.suspicion.message} ${ADVICE}`,
      });
    }, LOOK_MS).unref();
  }

  moved(): void {
    clearInterval(this.#timer);
    this.suspicion = undefined;
  }

  close(): void {
    this.moved();
    this.pending.close();
  }

  #departure({ waiting, handed, returned }: Standstill): string | undefined {
    if (returned) return "it never asked for it";
    const { started } = this.#recording;
    const unknown = waiting.find(({ key }) => !started.has(key));
    if (unknown) return `it asked for ${unknown.label}, which is new or has other input`;
    const early = waiting.find(({ key }) => (started.get(key)?.follows ?? 0) > handed);
    return early && `it went on to ${early.label} without it`;
  }

  #error(found: string): TeamError {
    const [expected = ""] = this.#unvisited;
    const label = this.#recording.started.get(expected)?.label;
    return new TeamError("replay_diverged", `The task had recorded ${label}, but on resuming ${found}.`, {
      hint: ADVICE,
    });
  }
}
