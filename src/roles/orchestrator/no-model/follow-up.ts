/** What a message means in its conversation, by its wording and by the cards. */

import type { Task } from "../../../core/agent/agent.ts";
import { withBytes } from "../../../core/task/parts.ts";
import { can } from "../../peers/abilities.ts";
import { certaintyOf } from "../../wording/effects.ts";
import { leansOnEarlier, ordersChange, pleasantryOf, startsAfresh } from "../../wording/sentences.ts";
import type { Reading } from "../context.ts";
import { type Conversation, withEarlierFiles } from "../conversation.ts";
import { phrasesFor } from "../phrases.ts";
import type { Route } from "./routing.ts";

function looksUp({ peer }: Route): boolean {
  return can(peer, "documents") || can(peer, "web-search");
}

function revises(text: string, route: Route): boolean {
  if (can(route.peer, "files")) return certaintyOf("save", text) !== undefined;
  if (startsAfresh(text)) return false;
  return !looksUp(route) || (!route.picked && !certaintyOf("keep", text) && ordersChange(text));
}

/** `route` is where the message alone would go. */
export async function readByWording(task: Task, conversation: Conversation, route: Route): Promise<Reading> {
  const { message, turns, worker, madeFiles } = conversation;
  const { text } = message;
  const asIs = { request: message };
  const pleasantry = route.close ? undefined : pleasantryOf(text);
  const last = turns.at(-1);
  if (!last || pleasantry) return { ...asIs, pleasantry };
  const agent = route.picked ? undefined : task.peers.find(({ name }) => name === worker)?.name;
  if (madeFiles && revises(text, route)) return { ...(await withEarlierFiles(conversation)), agent };

  const leans = leansOnEarlier(text);
  // An agent that converses has the earlier turns itself; a search has only its query.
  const converses = !last.reply.basis || last.reply.basis === "model";
  if (agent && converses && (leans || (!route.close && revises(text, route)))) return { ...asIs, agent };
  if (!leans || message.files?.length || message.data !== undefined) return asIs;
  if (route.picked && !looksUp(route))
    return { ...asIs, earlier: [{ agent: worker ?? "the team", reply: await withBytes(last.reply) }] };
  const said = await task.ask(phrasesFor(text).beSpecific);
  return { request: said, said };
}
