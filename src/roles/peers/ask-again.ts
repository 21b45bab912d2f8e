/**
 * A role that lacks something says so and ends its task. The answer to a waiting question would be taken for that one
 * thing, whatever else it said, while a new message is read whole.
 */

import type { Reply } from "../../core/agent/content.ts";

export function askAgain(text: string): Reply {
  return { text, basis: "none", attached: { askAgain: true } };
}

/** Such a reply is no work to build on, and no reason to try another agent. */
export function asksAgain(reply: Reply | null | undefined): boolean {
  return reply?.attached?.askAgain === true;
}
