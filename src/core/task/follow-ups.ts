/** The requests that take up an ended run. The command line and the console send the same ones. */

import { languageOf } from "../text/language.ts";
import { type CallerData, callerData } from "./extension.ts";
import type { Message } from "./wire.ts";

/** Asks for what is left of the work that gave `answer`. Code reads `attached.goOn`; the words are for a model. */
export function goOn(answer: string): { text: string; data: CallerData } {
  return { text: languageOf(answer) === "ko" ? "계속해 주세요." : "Go on.", data: { attached: { goOn: true } } };
}

/** What goes with the parts of the run's `request` to try it again, from its failure or `from` a step. */
export function retryData(run: string, request: Message, from: string | undefined): CallerData {
  const { skill, priority, limits, attached } = callerData(request);
  return { skill, priority, limits, attached, retryOf: run, from };
}
