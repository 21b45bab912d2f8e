/** One attempt at one item: who gets it, and whether what comes back counts as done. */

import type { Peer, PeerWait, Task } from "../../core/agent/agent.ts";
import type { Reply } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";
import { excerpt } from "../../core/text/excerpt.ts";
import { asksAgain } from "../peers/ask-again.ts";
import type { Router } from "../peers/routing/router.ts";
import type { ConsentFor } from "../peers/search-consent.ts";
import type { Item } from "./board.ts";
import type { Branches } from "./branches.ts";
import { type Material, orderFor, wordsOf } from "./order.ts";
import { PHRASES } from "./phrases.ts";
import type { Planner } from "./planner.ts";

/** A longer answer is also delivered as a file. */
const RESULT_CHARS = 2000;

export interface Crew extends Material {
  task: Task;
  planner: Planner;
  branches: Branches;
  route: Router;
  consentFor: ConsentFor;
}

/** What earlier attempts at an item have taught. */
export interface Lessons {
  attempts: number;
  advice?: string | undefined;
  /** The agents that turned it down or found nothing. */
  unfit: string[];
}

/** The plan's choice, or else the best card among the agents that have not turned the item down. */
export function peerFor({ task, route, filesFor }: Crew, item: Item, { unfit }: Lessons): Peer | undefined {
  const peers = task.peers.filter(({ name }) => !unfit.includes(name));
  const chosen = peers.find(({ name }) => name === item.agent);
  if (chosen || peers.length < 2) return chosen ?? peers[0];
  return route(peers, wordsOf(item), { hasFiles: filesFor(item).length > 0 }).peer ?? peers[0];
}

/** As an artifact, which outlasts a cancel. In a folder the files keep the names that their verdicts cover. */
function deliver(task: Task, { id }: Item, { text, files = [] }: Reply): void {
  const isLong = text.length > RESULT_CHARS && files.length === 0;
  const all = isLong ? [{ name: "answer.md", mediaType: "text/markdown", bytes: Buffer.from(text) }] : files;
  if (all.length === 0) return;
  task.artifact(`item-${id}`, { text: "", files: all.map((file) => ({ ...file, name: `item-${id}/${file.name}` })) });
}

/** Leaves the item done, or throws why it is not. */
export async function delegate(
  crew: Crew,
  id: number,
  { peer, advice, onWait }: { peer: Peer; advice: string | undefined; onWait(wait: PeerWait | null): void },
): Promise<void> {
  const { task, board, planner, branches } = crew;
  const [item, agent, say] = [board.get(id), peer.name, PHRASES[board.state.language]];
  const base = branches.baseFor(item, agent);
  const start = base === undefined ? undefined : branches.dataFor(base);
  const reply = await task.call(agent, orderFor(item, peer, crew, { start, advice }), {
    conversation: `item ${id}`,
    attached: item.doneWhen?.length ? { requirements: item.doneWhen } : undefined,
    hints: { searchConsent: await crew.consentFor(peer) },
    onWait,
  });
  // A model that is denied a tool goes on, and says in words alone that it could not do the job.
  const [refused] = reply.refused ?? [];
  const refusal = refused && new TeamError(refused.code, say[refused.code](agent, refused.action));
  if (refusal && reply.basis === "none") throw refusal;
  if (asksAgain(reply)) throw new TeamError("item_unclear", reply.text);
  if (reply.basis === "none") throw new TeamError("nothing_found", say.nothingFound(agent));
  deliver(task, item, reply);
  if (reply.review === "unchecked") throw new TeamError("review_unchecked", say.unchecked);
  if (reply.review === "rejected") throw new TeamError("review_rejected", reply.text);

  const review = reply.review === "passed" ? reply.review : undefined;
  const done = { state: "done", underWay: undefined, waitsFor: undefined, run: task.id, review } as const;
  const result = excerpt(reply.text, RESULT_CHARS);
  const isJudged = !review && task.hasModel;
  // Done from here on, so that a stop during the judging does not have the work repeated.
  if (isJudged && !refusal) board.update(id, { ...done, result, reason: say.unjudged });
  const judgement = isJudged ? await planner.judge(item, reply) : undefined;
  if (refusal && !review && !judgement?.done) throw refusal;
  if (judgement?.done === false) throw new TeamError("not_done", judgement.reason);
  // A judge may be wrong that the item did not need what was refused, so the person is told.
  const reason = refusal?.message ?? (isJudged && !judgement ? say.unjudged : undefined);
  board.update(id, { ...done, result, reason, ...branches.take(agent, base, reply.data) });
}
