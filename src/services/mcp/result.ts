import type { CallToolResult } from "@modelcontextprotocol/client";
import { type JsonObject, stableJson } from "../../core/json.ts";
import { schemaProblem } from "../../core/schema/json-schema.ts";

export type McpResult = { text: string; files: { mediaType: string; base64: string }[] };

export const MAX_REPLY_BYTES = 10 * 1024 * 1024;
export const TOO_LARGE = "The request was carried out, but its reply is larger than 10 MiB and was dropped.";

/** The protocol asks a server to repeat its structured content as text, and the model need not read it twice. */
function repeats(line: string, data: unknown): boolean {
  try {
    return stableJson(JSON.parse(line)) === stableJson(data);
  } catch {
    return false;
  }
}

/** A result that misses the tool's `outputSchema` is no failure: told of one, a model would make the call again. */
export async function resultOf(reply: CallToolResult, outputSchema: object | undefined): Promise<McpResult> {
  if (Buffer.byteLength(JSON.stringify(reply)) > MAX_REPLY_BYTES) return { text: `Error: ${TOO_LARGE}`, files: [] };
  const { content, structuredContent: data, isError } = reply;
  const lines: string[] = [];
  const files: McpResult["files"] = [];
  for (const block of content) {
    if (block.type === "text") lines.push(block.text);
    else if (block.type === "resource_link") lines.push(`${block.name}: ${block.uri}`);
    else if (block.type !== "resource") files.push({ mediaType: block.mimeType, base64: block.data });
    else if ("text" in block.resource) lines.push(block.resource.text);
    else files.push({ mediaType: block.resource.mimeType ?? "application/octet-stream", base64: block.resource.blob });
  }
  if (data !== undefined && !lines.some((line) => repeats(line, data))) lines.push(JSON.stringify(data));
  if (isError) return { text: `Error: ${lines.join("\n")}`, files };
  const problem = outputSchema && (await schemaProblem(outputSchema as JsonObject, data).catch(() => undefined));
  if (problem)
    lines.push(`The tool ran, so do not repeat the call. Its result does not fit its own schema: ${problem}`);
  return { text: lines.join("\n"), files };
}
