/** Whether a person's words may go to an outside search. The first agent to read them decides, and passes it on. */

import * as z from "zod";
import type { Task } from "../core/agent/agent.ts";
import type { Content } from "../core/agent/content.ts";
import { forbidsWeb, hasReservation, isSensitive, ordersWebSearch } from "./wording/web.ts";

/** `unasked` needs the person's yes unless the team says `confirm: false`, and `sensitive` always does. */
const consent = z.enum(["asked", "unasked", "sensitive", "forbidden"]);

export type SearchConsent = z.output<typeof consent>;

export function handedConsent({ attached }: Task): SearchConsent | undefined {
  return consent.safeParse(attached.searchConsent).data;
}

/** `said` is in the person's own words, never a model's rewriting of them. */
export function searchConsentOf(task: Task, said: Content = task.input): SearchConsent {
  const handed = handedConsent(task);
  if (handed) return handed;
  const orders = ordersWebSearch(said.text);
  if (forbidsWeb(said.text)) return orders ? "sensitive" : "forbidden";
  if (orders) return hasReservation(said.text) ? "sensitive" : "asked";
  const earlier = task.history.map(({ input }) => input);
  const hasFiles = [said, ...earlier].some(({ files }) => files?.length);
  return hasFiles || isSensitive(said.text) || earlier.some(({ text }) => forbidsWeb(text)) ? "sensitive" : "unasked";
}
