/** A run as the chunks of one UI message. */

import { outgoingUrl } from "../../../a2a/outgoing-json.ts";
import { type Source, sourceLabel } from "../../../core/agent/content.ts";
import type { ErrorInfo, TeamError } from "../../../core/errors.ts";
import type { Question } from "../../../core/task/extension.ts";
import { describeFile } from "../../../core/task/parts.ts";
import { mediaTypeOf } from "../../../core/text/media-types.ts";
import type { Visit } from "../core/entrance.ts";
import type { Outcome } from "../core/run.ts";
import { errorText, noticeText, phrasesFor, questionText, waitingText } from "../core/wording.ts";
import { writing } from "../core/writing.ts";
import type { Turn } from "./request.ts";

export function errorChunk(error: ErrorInfo | TeamError): object {
  return { type: "error", errorText: errorText(error) };
}

/** Its id is the number by which the text cites it. */
function sourceChunk(source: Source, index: number): object {
  const { url, file, title } = source;
  const shared = { sourceId: String(index + 1), providerMetadata: { a2aTeam: source } };
  if (url) return { type: "source-url", url, title, ...shared };
  return {
    type: "source-document",
    mediaType: mediaTypeOf(file ?? ""),
    title: sourceLabel(source),
    filename: file,
    ...shared,
  };
}

function approvalChunks({ text, details = {} }: Question, handle: string): object[] {
  const call = { toolCallId: handle, toolName: text, input: details, dynamic: true, providerExecuted: true };
  return [
    { type: "tool-input-available", ...call },
    { type: "tool-approval-request", approvalId: handle, toolCallId: handle },
  ];
}

function decisionChunks({ run, decided }: Turn): object[] {
  if (!decided) return [];
  const toolCallId = decided.handle;
  if (run.unheard) return [{ type: "tool-output-error", toolCallId, errorText: noticeText(run) }];
  if (!decided.approved) return [{ type: "tool-output-denied", toolCallId }];
  return [{ type: "tool-output-available", toolCallId, output: { approved: true } }];
}

function endingChunks(outcome: Outcome): object[] {
  const { sources, fileParts, data, question, handle, error, state, basis, review, usage, warnings, waiting } = outcome;
  const messageMetadata = { continue: handle, state, basis, review, usage, warnings, waiting };
  const chunks = sources.map(sourceChunk);
  for (const [index, part] of fileParts.entries()) {
    const { name, mediaType } = describeFile(part, index);
    // The chunk has no field for a name.
    chunks.push({
      type: "file",
      url: outgoingUrl(part, mediaType),
      mediaType,
      providerMetadata: { a2aTeam: { name } },
    });
  }
  if (data !== null) chunks.push({ type: "data-result", id: "result", data });
  if (question?.kind === "input") chunks.push({ type: "data-question", data: question });
  if (question?.kind === "approval") chunks.push(...approvalChunks(question, handle));
  if (error) return [...chunks, { type: "message-metadata", messageMetadata }, errorChunk(error)];
  const finishReason = question?.kind === "approval" ? "tool-calls" : "stop";
  return [...chunks, { type: "finish-step" }, { type: "finish", finishReason, messageMetadata }];
}

export async function* chunks(visit: Visit, turn: Turn): AsyncGenerator<object[], void, void> {
  const { run, messageId, decided } = turn;
  const { id, contextId } = run.view.identity;
  let texts = 0;
  let isWriting = false;

  function endText(): object[] {
    const ended = isWriting ? [{ type: "text-end", id: `text-${texts}` }] : [];
    isWriting = false;
    return ended;
  }

  function write(delta: string): object[] {
    if (!isWriting) texts += 1;
    const begun = isWriting ? [] : [{ type: "text-start", id: `text-${texts}` }];
    isWriting = true;
    return [...begun, { type: "text-delta", id: `text-${texts}`, delta }];
  }

  /** Every page shows text, so what the person must act on is text too. */
  function end(outcome: Outcome): object[] {
    const { question, waiting } = outcome;
    if (question?.kind !== "input" && (question || !waiting)) return [...endText(), ...endingChunks(outcome)];
    const say = phrasesFor(run.view);
    const said = question ? questionText(question, say) : waitingText(outcome, say);
    return [...write(isWriting ? `\n\n${said}` : said), ...endText(), ...endingChunks(outcome)];
  }

  const messageMetadata = { run: id, conversation: contextId, continue: id };
  yield [{ type: "start", messageId, messageMetadata }, ...decisionChunks(turn), { type: "start-step" }];
  const shown = decided && run.view.text.startsWith(decided.shown) ? decided.shown : "";
  for await (const pieces of writing(visit, run, shown)) {
    yield pieces.flatMap((piece) => {
      if ("outcome" in piece) return end(piece.outcome);
      if ("progress" in piece) return { type: "data-progress", id: "progress", data: { text: piece.progress } };
      return [...(piece.replaces ? endText() : []), ...write(piece.text)];
    });
  }
}
