/** A run as a tool's result. */

import type { TeamError } from "../../../core/errors.ts";
import { isObject } from "../../../core/json.ts";
import { describeFile } from "../../../core/task/parts.ts";
import type { Part } from "../../../core/task/wire.ts";
import { utf8Text } from "../../../core/text/encoding.ts";
import { isPicture } from "../../../core/text/media-types.ts";
import type { Visit } from "../core/entrance.ts";
import { type Outcome, outcomeOf, type Run } from "../core/run.ts";
import { detailsText, errorText, noticeText, paragraphs, phrasesFor } from "../core/wording.ts";
import type { Client } from "./protocol.ts";
import type { Tool } from "./tools.ts";

/** A model can read a file that comes as text. A larger one stays out of memory, as base64 in pieces. */
const MAX_TEXT_BYTES = 1_000_000;

const LINKS_SINCE = "2025-06-18";

export function failedResult(error: TeamError): object {
  return { content: [{ type: "text", text: errorText(error) }], isError: true };
}

/** For the client's model, and so in English. */
function nextStep({ question, waiting, handle }: Outcome): string {
  const again = `call ask with continue: "${handle}"`;
  if (question?.kind === "approval") {
    return `The run waits for the person's decision, which is not yours to make. Ask them, then ${again} and the text "yes" or "no".`;
  }
  if (question) return `The run waits for the person's answer. Ask them, then ${again} and their answer as the text.`;
  return waiting ? `To see how it stands, ${again} and an empty text.` : `To follow up, ${again}.`;
}

async function fileBlock({ services }: Visit, client: Client, run: string, part: Part, index: number): Promise<object> {
  const { name, mediaType: mimeType } = describeFile(part, index);
  const { raw, url } = part;
  if (url && client.version < LINKS_SINCE) return { type: "text", text: `${name}: ${url}` };
  if (url) return { type: "resource_link", uri: url, name, mimeType };
  if (isPicture({ mediaType: mimeType })) return { type: "image", data: raw, mimeType };
  const uri = `a2a-team://runs/${run}/${encodeURIComponent(Buffer.from(name).toString())}`;
  const isText = typeof raw === "object" && raw.size <= MAX_TEXT_BYTES && /^text\/|json$/.test(mimeType);
  const body = isText ? { text: utf8Text(await services.runtime.log.files.read(raw)) } : { blob: raw };
  return { type: "resource", resource: { uri, mimeType, ...body } };
}

export async function toolResult(visit: Visit, client: Client, { definition }: Tool, run: Run): Promise<object> {
  const outcome = outcomeOf(run.view);
  const { handle, fileParts, text, data, error } = outcome;
  const details = detailsText(outcome, phrasesFor(run.view), false);
  const notice = noticeText(run);
  const next = nextStep(outcome);
  const content: object[] = [{ type: "text", text: paragraphs(notice, text, details, error && errorText(error)) }];
  for (const [index, part] of fileParts.entries())
    content.push(await fileBlock(visit, client, outcome.run, part, index));
  content.push({ type: "text", text: next });
  if (definition.outputSchema) {
    // A client refuses any other result than one that fits the schema, unless it is marked as an error.
    const fits = outcome.state === "completed" && isObject(data);
    return fits ? { content, structuredContent: data, isError: false } : { content, isError: true };
  }
  const { run: id, state, question, waiting, basis, sources, files, review, usage, warnings } = outcome;
  const result = {
    run: id,
    state,
    text,
    data,
    basis,
    sources,
    files,
    review,
    usage,
    warnings,
    question,
    waiting,
    error,
  };
  // Some clients show their model only this.
  return { content, structuredContent: Object.assign(result, { continue: handle, notice, next }), isError: !!error };
}
