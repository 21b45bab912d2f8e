/** A Chat Completions request. Settings for sampling, and the client's own tools, are the agent's to choose and are dropped. */

import * as z from "zod";
import { TeamError } from "../../../core/errors.ts";
import { HANDLE } from "../../../core/task/handle.ts";
import type { Part } from "../../../core/task/wire.ts";
import { filePart } from "../core/attachments.ts";
import { addReply, type Exchange, takeRequest } from "../core/conversation.ts";

const MAX_MESSAGES = 10_000;

/** The last line of a reply that asks, which the client sends back with the answer. */
const ASKING_LINE = new RegExp(`\\(run (${HANDLE.source})\\)$`);

export function askingLine(handle: string): string {
  return `(run ${handle})`;
}

const contentPart = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("refusal"), refusal: z.string() }),
  z.object({ type: z.literal("image_url"), image_url: z.object({ url: z.string() }) }),
  z.object({ type: z.literal("input_audio"), input_audio: z.object({ data: z.string(), format: z.string() }) }),
  z.object({
    type: z.literal("file"),
    file: z.object({
      file_data: z.string("Send the file itself, as no file is uploaded here"),
      filename: z.string().nullish(),
    }),
  }),
]);

const message = z.object({
  role: z.enum(["system", "developer", "user", "assistant", "tool", "function"]),
  content: z.preprocess(
    (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? [])),
    z.array(contentPart),
  ),
});

export const completionRequest = z.object({
  model: z.string(),
  messages: z.array(message).max(MAX_MESSAGES),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  n: z.literal(1, "An agent gives one answer").nullish(),
  tool_choice: z.enum(["auto", "none"], "An agent calls its own tools, and none of the client's").nullish(),
  response_format: z.object({ type: z.enum(["text", "json_object", "json_schema"]) }).nullish(),
  user: z.string().nullish(),
});

export type CompletionRequest = z.infer<typeof completionRequest>;

function partOf(part: z.infer<typeof contentPart>): Part {
  switch (part.type) {
    case "text":
      return { text: part.text };
    case "refusal":
      return { text: part.refusal };
    case "image_url":
      return filePart(part.image_url.url, undefined);
    case "input_audio":
      return filePart(part.input_audio.data, `audio.${part.input_audio.format}`);
    case "file":
      return filePart(part.file.file_data, part.file.filename ?? undefined);
  }
}

export interface Conversation {
  earlier: Exchange[];
  input: Part[];
  system: string;
}

export function conversationOf({ messages }: CompletionRequest): Conversation {
  const earlier: Exchange[] = [];
  const system: string[] = [];
  for (const { role, content } of messages) {
    const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    if (role === "user") earlier.push({ input: content.map(partOf) });
    else if (role === "system" || role === "developer") system.push(text);
    else if (role === "assistant") addReply(earlier, text.trim(), ASKING_LINE.exec(text.trim().slice(-100))?.[1]);
  }
  if (messages.at(-1)?.role === "tool") {
    throw new TeamError(
      "invalid_params",
      "The last message is a tool's result, and an agent calls no client's tools.",
      {
        hint: "End `messages` with a user's message.",
      },
    );
  }
  return { input: takeRequest(earlier), earlier, system: system.join("\n\n") };
}
