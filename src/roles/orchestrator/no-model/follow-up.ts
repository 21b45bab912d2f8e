/** What a message means in its conversation, by its wording and by the cards. */

import type { Task } from "../../../core/agent/agent.ts";
import { withBytes } from "../../../core/task/parts.ts";
import { can } from "../../peers/abilities.ts";
import { askAgain, asksAgain } from "../../peers/ask-again.ts";
import type { Route } from "../../peers/routing/router.ts";
import { dropsRequest, namedIn, reportsOnAnswer, storingIn } from "../../wording/earlier.ts";
import { certaintyOf } from "../../wording/effects.ts";
import { asksOnlyForFormat } from "../../wording/formats.ts";
import { leansOnEarlier, ordersChange, pleasantryOf, startsAfresh, subjectWords } from "../../wording/sentences.ts";
import type { Reading } from "../context.ts";
import { type Conversation, filesIn, withEarlierFiles } from "../conversation.ts";
import { phrasesFor } from "../phrases.ts";

function looksUp({ peer }: Route): boolean {
  return can(peer, "documents") || can(peer, "web-search");
}

function revises(text: string, route: Route): boolean {
  if (can(route.peer, "files")) return certaintyOf("save", text) !== undefined;
  if (startsAfresh(text)) return false;
  return !looksUp(route) || (!route.picked && !certaintyOf("keep", text) && ordersChange(text));
}

/** The earlier files that a message would have saved or kept. Empty where it means the last work or answer. */
function toStore({ peers }: Task, { message, turns, madeFiles }: Conversation): string[] {
  const names = filesIn(turns).map(({ name }) => name);
  const meant = storingIn(message.text, names);
  if (meant === "named") return namedIn(message.text, names);
  if (!meant || message.files?.length) return [];
  const writers = peers.filter((peer) => can(peer, "report")).map(({ name }) => name);
  const report = turns.findLast(({ agent = "", reply }) => writers.includes(agent) && reply.files?.length)?.reply.files;
  const attachment = turns.findLast(({ input }) => input.files?.length)?.input.files;
  const file = madeFiles ? turns.findLast(({ reply }) => reply.files?.length)?.reply.files : attachment;
  // "Indexed 1 file" is no answer to save.
  const it = !madeFiles && turns.at(-1)?.reply.attached?.stored ? attachment : [];
  return { report, attachment, file, it }[meant]?.map(({ name }) => name) ?? [];
}

/** `route` is where the message alone would go. */
export async function readByWording(task: Task, conversation: Conversation, route: Route): Promise<Reading> {
  const { message, turns, worker, madeFiles } = conversation;
  const { text } = message;
  const asIs = { request: message };
  const say = phrasesFor(text);
  if (asksAgain(task.history.at(-1)?.reply) && dropsRequest(text)) return { ...asIs, reply: { text: say.dropped } };
  const pleasantry = route.close ? undefined : pleasantryOf(text);
  const last = turns.at(-1);
  if (!last || pleasantry) return { ...asIs, pleasantry };
  const stores = can(route.peer, "files") || can(route.peer, "documents") ? toStore(task, conversation) : [];
  if (stores.length > 0) return withEarlierFiles(conversation, { stores });
  const writer = task.peers.find((peer) => peer.name === worker && can(peer, "report"))?.name;
  if (writer && madeFiles && asksOnlyForFormat(text))
    return { ...(await withEarlierFiles(conversation)), agent: writer };
  const agent = route.picked ? undefined : task.peers.find(({ name }) => name === worker)?.name;
  if (madeFiles && revises(text, route)) return { ...(await withEarlierFiles(conversation)), agent };

  const leans = leansOnEarlier(text) || reportsOnAnswer(text);
  // An agent that converses has the earlier turns itself; a search has only its query.
  const converses = !last.reply.basis || last.reply.basis === "model";
  if (agent && converses && (leans || (!route.close && revises(text, route)))) return { ...asIs, agent };
  // So has one that answered from documents, which searches a follow-up with the question before it.
  const reader = task.peers.find((peer) => peer.name === worker && can(peer, "documents"));
  const wasAnswered = last.reply.basis === "documents" && !last.reply.attached?.stored;
  const asksFurther = leans && subjectWords(text).length > 0 && !reportsOnAnswer(text);
  if (reader && wasAnswered && asksFurther && (!route.picked || route.peer === reader))
    return { ...asIs, agent: reader.name };
  if (!leans || message.files?.length || message.data !== undefined) return asIs;
  if (route.picked && !looksUp(route))
    return { ...asIs, earlier: [{ agent: worker ?? "the team", reply: await withBytes(last.reply) }] };
  return { ...asIs, reply: askAgain(say.beSpecific) };
}
