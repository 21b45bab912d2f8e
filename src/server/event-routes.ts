import { TeamError } from "../core/errors.ts";
import { hasRoundedNumber } from "../core/json.ts";
import { ownerOf } from "../core/task/owner.ts";
import { eventName, invalidName, MAX_EVENT_BYTES } from "../core/task/sent-event.ts";
import { closeIfUnread, readBytes } from "./http/body.ts";
import { type App, credentialsOf, type HttpContext } from "./http/context.ts";
import { jsonOf } from "./http/parse-json.ts";
import type { AgentServices } from "./services.ts";

/** All the rest of the path, so a slash may be sent as it is or encoded. */
function nameOf(c: HttpContext): string {
  const encoded = c.req.path.slice("/events/".length);
  try {
    return eventName(decodeURIComponent(encoded));
  } catch {
    throw invalidName(encoded);
  }
}

async function dataOf(c: HttpContext): Promise<unknown> {
  const body = await readBytes(c, MAX_EVENT_BYTES);
  const data = body.length > 0 ? jsonOf(body) : undefined;
  if (!hasRoundedNumber(data)) return data;
  throw new TeamError("event_invalid", "The event has a number that is too large to be read exactly.", {
    hint: "Put it in quotes.",
  });
}

export function eventRoutes(app: App, { gate, runtime }: AgentServices): void {
  app.post("/events/*", async (c) => {
    try {
      const credentials = credentialsOf(c);
      const sender = ownerOf(await gate.admitSender(credentials));
      const key = credentials.header("idempotency-key") || undefined;
      return c.json(await runtime.events.post({ name: nameOf(c), data: await dataOf(c), sender, key }), 202);
    } finally {
      closeIfUnread(c);
    }
  });
}
