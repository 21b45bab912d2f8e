/** What `useChat` sends, and the run that it is for. */

import * as z from "zod";
import { newId } from "../../../core/ids.ts";
import type { Part } from "../../../core/task/wire.ts";
import { MAX_TURNS } from "../../../runtime/attempt/history.ts";
import { filePart } from "../core/attachments.ts";
import { addReply, addressee, type Exchange, latestIn, takeRequest, transcriptOf } from "../core/conversation.ts";
import type { Visit } from "../core/entrance.ts";
import { answer, decision, handleOf, open, openIfOwn, type Run } from "../core/run.ts";
import { keyOf, start } from "../core/start.ts";

const MAX_MESSAGES = 10_000;

export const chatId = z.string().regex(/^[!-~]{1,256}$/, "Expected 1 to 256 printable ASCII characters");

const part = z.object({
  type: z.string(),
  text: z.string().optional(),
  url: z.string().optional(),
  filename: z.string().optional(),
  mediaType: z.string().optional(),
  state: z.string().optional(),
  approval: z.object({ id: z.string(), approved: z.boolean().optional() }).optional(),
});

const message = z.object({
  id: z.string().optional(),
  role: z.enum(["system", "user", "assistant"]),
  parts: z.array(part),
  metadata: z
    .object({ continue: z.string().max(100) })
    .optional()
    .catch(undefined),
});

export const chatRequest = z.object({
  id: chatId.optional(),
  messages: z.array(message).max(MAX_MESSAGES).optional(),
  /** A page that keeps no history sends its last message alone. */
  message: message.optional(),
  trigger: z.string().optional(),
  /** The message that is edited, or the answer that is to be made again. */
  messageId: z.string().optional(),
});

type ChatRequest = z.infer<typeof chatRequest>;
type ChatMessage = z.infer<typeof message>;

export interface Turn {
  run: Run;
  /** Of the assistant's message. Without it, the page's own message goes on. */
  messageId?: string;
  /** The approval that this request decides, and the text that its message has already. */
  decided?: { handle: string; approved: boolean; shown: string };
}

function wordsOf({ parts }: ChatMessage): string {
  return parts.flatMap(({ type, text = "" }) => (type === "text" ? text : [])).join("");
}

function inputOf({ parts }: ChatMessage): Part[] {
  return parts.flatMap(({ type, text = "", url = "", filename, mediaType }) => {
    if (type === "file") return filePart(url, filename, mediaType);
    return type === "text" ? { text } : [];
  });
}

async function decide(visit: Visit, asking: ChatMessage | undefined): Promise<Turn | undefined> {
  const approval = asking?.parts.findLast(({ state }) => state === "approval-responded")?.approval;
  if (!asking || !approval) return undefined;
  const { id: handle, approved = false } = approval;
  const run = await answer(visit, await open(visit, handle), handle, decision(approved));
  return { run, decided: { handle, approved, shown: wordsOf(asking) } };
}

async function openQuestionIn(visit: Visit, chat: string | undefined): Promise<string | undefined> {
  const latest = chat === undefined ? undefined : await latestIn(visit, chat);
  return latest?.state === "input-required" ? handleOf(await open(visit, latest.id)) : undefined;
}

export async function turnFor(visit: Visit, request: ChatRequest): Promise<Turn> {
  const { id: chat, message: only, messages = only ? [only] : [], trigger, messageId } = request;
  const decided = await decide(visit, messages.find(({ id }) => id && id === messageId) ?? messages.at(-1));
  if (decided) return decided;
  const exchanges: Exchange[] = [];
  for (const said of messages) {
    if (said.role === "user") exchanges.push({ input: inputOf(said) });
    else if (said.role === "assistant") addReply(exchanges, wordsOf(said), said.metadata?.continue);
  }
  const parts = takeRequest(exchanges);
  const asked = messages.findLast(({ role }) => role === "user")?.id;
  const isAgain = trigger === "regenerate-message";
  // With no earlier message in the request, the chat's stored turns are its history, unless it starts over.
  const isResent = exchanges.length > 0 || isAgain || messageId !== undefined;
  const key = keyOf("chat", chat, asked, asked === undefined ? exchanges : [], parts);
  const last = exchanges.at(-1);
  // A page may have dropped the metadata of the message that asks.
  const mayAnswer = !isResent || (last?.reply !== undefined && !isAgain && messageId === undefined);
  const handle = last?.handle ?? (mayAnswer ? await openQuestionIn(visit, chat) : undefined);
  const addressed = await addressee(visit, parts, handle);
  if (addressed) return { run: addressed, messageId: newId() };
  const recent = exchanges.slice(-MAX_TURNS);
  const views = await Promise.all(recent.map((turn) => (turn.handle ? openIfOwn(visit, turn.handle) : undefined)));
  const system = messages.flatMap((said) => (said.role === "system" ? wordsOf(said) : [])).join("\n\n");
  const run = await start(visit, {
    key,
    parts,
    data: system ? { attached: { system } } : undefined,
    contextId: chat,
    transcript: isResent ? transcriptOf(recent, views) : undefined,
    isRetry: !isAgain && asked !== undefined,
  });
  return { run, messageId: run.view.identity.id };
}
