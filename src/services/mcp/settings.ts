import * as z from "zod";
import { duration, httpUrl } from "../../core/schema/values.ts";

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);

export const mcpServer = z
  .strictObject({
    command: z.string().min(1).optional().describe("A program that speaks MCP on its standard input and output"),
    args: z.array(text).optional().describe("The program's arguments"),
    env: z.record(z.string(), text).optional().describe("The variables that the program gets"),
    url: httpUrl.optional().describe("The address of a server that speaks Streamable HTTP"),
    headers: z.record(z.string(), text).optional().describe("Sent to that address with each request"),
    tools: z.array(z.string()).optional().describe("The tools to offer; by default, all"),
    trust: z.boolean().default(false).describe("Believes what the server says of each tool's risk"),
    timeout: duration.prefault("60s").describe("How long each request may take; a report of progress starts it again"),
  })
  .refine(
    ({ command, args, env, url, headers }) => (url ? !(command || args || env) : command && !headers),
    "Expected either command (with args and env) or url (with headers)",
  );

export type McpSettings = z.output<typeof mcpServer>;
