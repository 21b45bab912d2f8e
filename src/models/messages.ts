/** Turns a prompt into the AI SDK's messages. */

import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3TextPart,
  LanguageModelV3ToolCallPart,
  LanguageModelV3ToolResultPart,
} from "@ai-sdk/provider";
import { derivedId } from "../core/ids.ts";
import type { AssistantMessage, ChatMessage, InvalidToolCall, Prompt, PromptFile } from "../core/model/model.ts";
import type { Bilingual } from "../core/text/language.ts";
import { type AssistantPart, restoredParts } from "./provider-data.ts";

type UserPart = LanguageModelV3TextPart | LanguageModelV3FilePart;

export interface Recipient {
  /** Only provider data of this origin is sent. */
  origin: string | undefined;
  specificationVersion: string;
  warn(warning: Bilingual): void;
}

const QUOTED_ARGUMENT_CHARS = 500;

/** The formats that every provider reads, by their first bytes, since providers refuse a wrongly labelled picture. */
const PICTURES: Record<string, RegExp> = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8/,
  "image/webp": /^RIFF.{4}WEBP/s,
};

/** A text that was cut to a length may hold half a character, over which a provider refuses the whole request. */
function textParts(text: string): LanguageModelV3TextPart[] {
  return text.trim() ? [{ type: "text", text: text.toWellFormed() }] : [];
}

async function filePart(file: PromptFile, { specificationVersion, warn }: Recipient): Promise<UserPart> {
  const bytes = Buffer.from(file.bytes ?? ("read" in file ? await file.read() : []));
  const head = bytes.toString("latin1", 0, 12);
  const mediaType = Object.keys(PICTURES).find((type) => PICTURES[type]?.test(head));
  if (!mediaType) {
    const why = bytes.length > 0 ? "it is no PNG, JPEG, GIF or WebP picture" : "it has no bytes";
    warn({
      en: `${file.name} was not shown to the model: ${why}.`,
      ko: `${bytes.length > 0 ? "PNG, JPEG, GIF, WebP 그림이 아니어서" : "내용이 없어"} 모델에 보여 주지 않았습니다: ${file.name}`,
    });
    return { type: "text", text: `[The file ${file.name} cannot be shown: ${why}.]` };
  }
  const data = bytes.toString("base64");
  // AI SDK 7 tags the kind of a file's data.
  return { type: "file", mediaType, data: specificationVersion === "v4" ? ({ type: "data", data } as never) : data };
}

/** Ids that another provider made may hold characters that this one refuses, or be too long for it. */
function portableId(id: string): string {
  return /^[\w-]{1,40}$/.test(id) ? id : derivedId(id);
}

function callPart(toolCallId: string, toolName: string, input: unknown): LanguageModelV3ToolCallPart {
  return { type: "tool-call", toolCallId, toolName, input };
}

function assistantParts(message: AssistantMessage, origin: string | undefined): AssistantPart[] {
  const { toolCalls = [], invalidToolCalls = [] } = message;
  const calls = [
    ...toolCalls.map(({ id, name, input }) => callPart(id, name, input)),
    // Providers refuse a history that holds the broken arguments themselves.
    ...invalidToolCalls.filter(({ name }) => name).map(({ id, name }) => callPart(id, name, {})),
  ];
  return restoredParts(message, calls, origin) ?? [...textParts(message.text), ...calls];
}

function complaintAbout({ arguments: written }: InvalidToolCall): string {
  const quoted = written && ` You wrote: ${written.slice(0, QUOTED_ARGUMENT_CHARS)}`;
  return `Error: the tool call was not run, since its arguments are not one whole JSON object. Make the call again.${quoted}`;
}

/** The schema is also said in words, since not every provider can enforce one. */
function instructionOf({ system, schema }: Prompt): string {
  const format =
    schema && `Answer with one JSON value and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`;
  return [system, format].filter(Boolean).join("\n\n").toWellFormed();
}

export async function messagesOf(prompt: Prompt, recipient: Recipient): Promise<LanguageModelV3Message[]> {
  const { messages = [], text, files } = prompt;
  const last: ChatMessage[] = text === undefined && !files?.length ? [] : [{ role: "user", text: text ?? "", files }];
  const instruction = instructionOf(prompt);
  const sent: LanguageModelV3Message[] = instruction ? [{ role: "system", content: instruction }] : [];
  const partsOf = (given: PromptFile[] = []): Promise<UserPart[]> =>
    Promise.all(given.map((file) => filePart(file, recipient)));

  // One turn's results go as one message, in the order of its calls, as Gemini demands. Their pictures follow
  // as the user's, since most APIs take only text from a tool.
  let calls: LanguageModelV3ToolCallPart[] = [];
  const results: LanguageModelV3ToolResultPart[] = [];
  const following: UserPart[] = [];
  const addResult = (id: string, type: "text" | "error-text", value: string): void => {
    const toolCallId = portableId(id);
    const toolName = calls.find((call) => call.toolCallId === toolCallId)?.toolName ?? "";
    results.push({
      type: "tool-result",
      toolCallId,
      toolName,
      output: { type, value: value.toWellFormed() || "(empty)" },
    });
  };
  const endTurn = (): void => {
    const place = ({ toolCallId }: LanguageModelV3ToolResultPart): number =>
      calls.findIndex((call) => call.toolCallId === toolCallId);
    if (results.length > 0) sent.push({ role: "tool", content: results.splice(0).sort((a, b) => place(a) - place(b)) });
    if (following.length > 0) sent.push({ role: "user", content: following.splice(0) });
  };

  for (const message of [...messages, ...last]) {
    if (message.role === "tool") {
      addResult(message.toolCallId, "text", message.text);
      if (!message.files?.length) continue;
      following.push(
        ...textParts(`From the tool call ${portableId(message.toolCallId)}:`),
        ...(await partsOf(message.files)),
      );
      continue;
    }
    endTurn();
    if (message.role === "user") {
      const content = [...textParts(message.text), ...(await partsOf(message.files))];
      // Anthropic and Gemini refuse an empty message.
      sent.push({ role: "user", content: content.length > 0 ? content : textParts("(empty)") });
      continue;
    }
    const content = assistantParts(message, recipient.origin).map((part) =>
      part.type === "tool-call" ? { ...part, toolCallId: portableId(part.toolCallId) } : part,
    );
    calls = content.filter((part) => part.type === "tool-call");
    if (content.some((part) => part.type !== "reasoning")) sent.push({ role: "assistant", content });
    for (const call of message.invalidToolCalls ?? []) {
      if (call.name) addResult(call.id, "error-text", complaintAbout(call));
      else following.push(...textParts(complaintAbout(call)));
    }
  }
  endTurn();
  return sent;
}
