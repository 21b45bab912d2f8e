/** What the name and the data of an event may be, whoever sends it. */

import { messageOf, TeamError } from "../errors.ts";

export const MAX_EVENT_BYTES = 256_000;

/** An address drops a part that is only one dot or two. */
const NAME = /^(?!\.\.?$)[^\p{Control}\p{Surrogate}]{1,200}$/u;

export function invalidName(given: unknown): TeamError {
  const shown = typeof given === "string" ? JSON.stringify(given.slice(0, 60)) : String(given);
  return new TeamError("event_name_invalid", `${shown} cannot be the name of an event.`, {
    hint: 'Use 1 to 200 whole characters and no control character, such as "paid/A-17". In an address, percent-encode them as UTF-8.',
  });
}

/** The name in its composed form, since Korean that looks the same may be written in two ways. */
export function eventName(given: unknown): string {
  if (typeof given === "string" && NAME.test(given.normalize())) return given.normalize();
  throw invalidName(given);
}

export function eventPath(name: string): string {
  return `/events/${encodeURIComponent(eventName(name))}`;
}

/** An event with no data has an empty object, since null tells a task that its wait has timed out. */
export function eventJson(data: unknown): string {
  let json: string | undefined;
  try {
    json = JSON.stringify(data);
  } catch (error) {
    throw new TeamError("event_invalid", `The event's data is not JSON: ${messageOf(error)}.`, {
      hint: "Send plain objects, lists, text, numbers and booleans.",
    });
  }
  if (json === undefined || json === "null") return "{}";
  if (Buffer.byteLength(json) <= MAX_EVENT_BYTES) return json;
  throw new TeamError("request_too_large", `The event is larger than ${MAX_EVENT_BYTES / 1000} kB.`, {
    hint: "Send an id or an address, by which the task can fetch the rest.",
  });
}
