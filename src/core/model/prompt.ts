import { derivedId, sha256 } from "../ids.ts";
import type { AssistantMessage, ChatMessage, Generation, Prompt, PromptFile } from "./model.ts";

/** Tokenizers average about four bytes of English, or one Hangul syllable, to a token. */
const BYTES_PER_TOKEN = 3;
/** Providers scale a picture down to about this many tokens, whatever its bytes. */
export const PICTURE_TOKENS = 1600;

export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** A reply, as the model's own message in the next prompt. */
export function assistantMessage({ text, toolCalls, providerData, invalidToolCalls }: Generation): AssistantMessage {
  return { role: "assistant", text, toolCalls, providerData, invalidToolCalls };
}

/** The tool loop freezes its messages and sends them all at every turn, so that each need be worked on only once. */
export function oncePerMessage<T>(work: (message: ChatMessage) => T): (message: ChatMessage) => T {
  const known = new WeakMap<ChatMessage, T>();
  return (message) => {
    const earlier = known.get(message);
    if (earlier !== undefined) return earlier;
    const result = work(message);
    if (Object.isFrozen(message)) known.set(message, result);
    return result;
  };
}

function tokensOf({ files, ...words }: { files?: PromptFile[]; text?: string; messages?: undefined }): number {
  return estimateTokens(JSON.stringify(words)) + (files?.length ?? 0) * PICTURE_TOKENS;
}

const tokensOfMessage = oncePerMessage(tokensOf);

export function estimatePromptTokens({ messages = [], ...rest }: Pick<Prompt, "messages" | "files">): number {
  return messages.reduce((sum, message) => sum + tokensOfMessage(message), tokensOf(rest));
}

function withDigests<Holder extends object>(holder: Holder & { files?: PromptFile[] }): object {
  const files = holder.files?.map(({ name, url, bytes }) => [name, url, bytes && sha256(bytes)]);
  return files ? { ...holder, files } : holder;
}

/** All that its author wrote, with a digest for each file. */
function messageIdentity(message: ChatMessage): object {
  if (message.role !== "assistant") return withDigests(message);
  return { ...message, providerData: undefined, invalidToolCalls: undefined };
}

export const messageDigest: (message: ChatMessage) => string = oncePerMessage((message) =>
  derivedId(messageIdentity(message)),
);

/** What names a prompt in the journal. */
export function promptIdentity(prompt: Prompt): object {
  return { ...withDigests(prompt), messages: prompt.messages?.map(messageIdentity) };
}
