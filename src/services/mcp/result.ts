import type { CallToolResult } from "@modelcontextprotocol/client";

export type McpResult = { text: string; files: { mediaType: string; base64: string }[] };

export function resultOf({ content, structuredContent, isError }: CallToolResult): McpResult {
  const lines: string[] = [];
  const files: McpResult["files"] = [];
  for (const block of content) {
    if (block.type === "text") lines.push(block.text);
    else if (block.type === "resource_link") lines.push(`${block.name}: ${block.uri}`);
    else if (block.type !== "resource") files.push({ mediaType: block.mimeType, base64: block.data });
    else if ("text" in block.resource) lines.push(block.resource.text);
    else files.push({ mediaType: block.resource.mimeType ?? "application/octet-stream", base64: block.resource.blob });
  }
  const text = lines.join("\n") || (structuredContent === undefined ? "" : JSON.stringify(structuredContent));
  return { text: isError ? `Error: ${text}` : text, files };
}
