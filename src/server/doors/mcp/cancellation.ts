/** How each era stops a call: by closing its response, or by a notification that may reach any replica. */

import { sleep } from "../../../core/waiting.ts";
import type { Visit } from "../core/entrance.ts";
import { isAtRest, type Run } from "../core/run.ts";
import { keyOf } from "../core/start.ts";
import { cancel } from "./elicitation.ts";
import { type Client, MODERN } from "./protocol.ts";

const CALLS = "mcp-calls";

/** A call that ends sooner costs no record. */
const RECORD_AFTER_MS = 100;

/** A notification may come before its call has been recorded. */
const LOOKS = 10;

/** Lets the client cancel the run, until the function that this returns is called. */
export function whileCancelable(visit: Visit, client: Client, requestId: unknown, { view }: Run): () => void {
  const { services, context, owner } = visit;
  const { id } = view.identity;
  const warn = (error: unknown): void => services.logger("warn", "An MCP call could not be canceled.", { error });
  let isOver = false;
  if (client.version === MODERN) {
    context.onDisconnect(() => {
      // An agent that stops closes its connections itself.
      if (!isOver && !isAtRest(view) && !services.runtime.isStopping) cancel(visit, id).catch(warn);
    });
  }
  const record = (): Promise<void> =>
    services.runtime.log.store.records.put(CALLS, keyOf(owner, client.session, requestId), id, id).catch(warn);
  const timer = client.session ? setTimeout(record, RECORD_AFTER_MS) : undefined;
  return () => {
    isOver = true;
    clearTimeout(timer);
  };
}

export async function cancelCall(visit: Visit, { session }: Client, requestId: unknown): Promise<void> {
  const { records } = visit.services.runtime.log.store;
  for (let look = 0; session && look < LOOKS; look += 1) {
    const run = await records.get(CALLS, keyOf(visit.owner, session, requestId));
    if (run) return cancel(visit, run);
    await sleep(RECORD_AFTER_MS);
  }
}
