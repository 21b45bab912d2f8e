import { sha256 } from "../ids.ts";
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

/** A copy of the prompt in which `change` has rewritten each list of files. */
function mapFiles(prompt: Pick<Prompt, "messages" | "files">, change: (files: PromptFile[]) => unknown): object {
  const changed = (holder: Pick<Prompt, "files"> | ChatMessage): object =>
    "files" in holder && holder.files ? { ...holder, files: change(holder.files) } : holder;
  return { ...changed(prompt), messages: prompt.messages?.map(changed) };
}

export function estimatePromptTokens(prompt: Pick<Prompt, "messages" | "files">): number {
  let pictures = 0;
  const words = mapFiles(prompt, (files) => {
    pictures += files.length;
  });
  return estimateTokens(JSON.stringify(words)) + pictures * PICTURE_TOKENS;
}

/** What names a prompt in the journal: all that its author wrote, with a digest for each file. */
export function promptIdentity(prompt: Prompt): object {
  const messages = prompt.messages?.map((message) =>
    message.role === "assistant" ? { ...message, providerData: undefined, invalidToolCalls: undefined } : message,
  );
  return mapFiles({ ...prompt, messages }, (files) =>
    files.map(({ name, url, bytes }) => [name, url, bytes && sha256(bytes)]),
  );
}
