/** An agent as the AI SDK's UI message stream, which `useChat` reads. */

import { isEnded } from "../../../core/task/wire.ts";
import { readBody } from "../../a2a/exchange.ts";
import { latestIn } from "../core/conversation.ts";
import { type Door, onlyBy, parsed, streamOf, type Visit } from "../core/entrance.ts";
import { open } from "../core/run.ts";
import { errorText } from "../core/wording.ts";
import { chunks, errorChunk } from "./chunks.ts";
import { chatId, chatRequest, type Turn, turnFor } from "./request.ts";

function respond(visit: Visit, turn: Turn): Response {
  const response = streamOf(visit, chunks(visit, turn), { failure: errorChunk, last: "[DONE]" });
  response.headers.set("x-vercel-ai-ui-message-stream", "v1");
  return response;
}

/** For a page that was reloaded: the chat's unfinished run, from its start. */
async function resume(visit: Visit, chat: string): Promise<Response> {
  const latest = await latestIn(visit, parsed(chatId, chat));
  if (!latest || isEnded(latest.state)) return new Response(null, { status: 204 });
  const view = await open(visit, latest.id);
  // A run's first message has its id, and the page replaces that one. A question that was answered stays where it is.
  const isFirst = ![...view.questions.values()].some(({ question, answer }) => answer && question.kind === "input");
  return respond(visit, { run: { view }, messageId: isFirst ? latest.id : `${latest.id}-resumed` });
}

export const door: Door = {
  async answer(visit) {
    const { c } = visit;
    const chat = c.req.param("chat");
    if (chat !== undefined) return c.req.method === "GET" ? resume(visit, chat) : onlyBy("GET");
    if (c.req.method !== "POST") return onlyBy("POST");
    return respond(visit, await turnFor(visit, parsed(chatRequest, await readBody(c))));
  },
  // `useChat` makes the whole body its error's message, which a page shows.
  refuse: (error, status) =>
    new Response(errorText(error), {
      status,
      headers: { "content-type": "text/plain; charset=utf-8", "x-content-type-options": "nosniff" },
    }),
};
