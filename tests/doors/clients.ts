/** Each door's official client, behind one interface. */

import { Client, type ElicitResult, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { DefaultChatTransport, readUIMessageStream, type UIMessage } from "ai";
import OpenAI from "openai";
import { onTestFinished } from "vitest";

export interface Said {
  /** All that the person is shown, an error included. */
  shown: string;
  failed: boolean;
  /** What the client keeps in order to go on. */
  kept: any;
}

export interface Door {
  name: string;
  path: string;
  /** A request's body, for what no official client would send. */
  body(text: string): object;
  ask(url: string, token: string, text: string, after?: Said): Promise<Said>;
}

export type Era = "legacy" | "auto";

export function mcpClient(era: Era, elicit?: (message: string) => ElicitResult | Promise<ElicitResult>): Client {
  const capabilities = elicit ? { elicitation: {} } : {};
  const client = new Client({ name: "test", version: "1" }, { capabilities, versionNegotiation: { mode: era } });
  if (elicit) client.setRequestHandler("elicitation/create", async ({ params }) => elicit(params.message));
  onTestFinished(() => client.close());
  return client;
}

export async function connected(client: Client, url: string, token: string, via = fetch): Promise<Client> {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit, fetch: via }));
  return client;
}

export function textOf(result: any): string {
  return result.content.map((block: any) => block.text ?? "").join("\n");
}

export async function uiMessage(
  url: string,
  token: string,
  chatId: string,
  messages: UIMessage[],
  trigger: "submit-message" | "regenerate-message" = "submit-message",
): Promise<any> {
  const transport = new DefaultChatTransport({ api: `${url}/chat`, headers: { authorization: `Bearer ${token}` } });
  const stream = await transport.sendMessages({
    chatId,
    messages,
    trigger,
    messageId: undefined,
    abortSignal: undefined,
  });
  let message = messages.findLast(({ role }, index) => role === "assistant" && index === messages.length - 1);
  for await (message of readUIMessageStream({ stream, terminateOnError: true, ...(message && { message }) }));
  return message;
}

export function userSays(text: string, ...parts: UIMessage["parts"]): UIMessage {
  return { id: `said ${text}`, role: "user", parts: [{ type: "text", text }, ...parts] };
}

function door(about: Omit<Door, "ask">, ask: (...args: Parameters<Door["ask"]>) => Promise<Said>): Door {
  const failure = (error: any): Said => ({ shown: `${error.message} ${error.code}`, failed: true, kept: undefined });
  return { ...about, ask: (...args) => ask(...args).catch(failure) };
}

function mcp(era: Era): Door {
  const body = (text: string) => ({
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "ask", arguments: { text } },
  });
  return door({ name: `MCP (${era})`, path: "/mcp", body }, async (url, token, text, after) => {
    const client = await connected(mcpClient(era), url, token);
    const result: any = await client.callTool({ name: "ask", arguments: { text, continue: after?.kept } });
    return { shown: textOf(result), failed: result.isError, kept: result.structuredContent?.continue };
  });
}

function openai(stream: boolean): Door {
  const body = (content: string) => ({ model: "desk", stream, messages: [{ role: "user", content }] });
  const about = { name: `OpenAI (${stream ? "streamed" : "whole"})`, path: "/v1/chat/completions", body };
  return door(about, async (url, apiKey, content, after) => {
    const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 }).chat;
    const request = { model: "desk", messages: [...(after?.kept ?? []), { role: "user", content }] };
    const { choices } = await (stream
      ? completions.stream(request).finalChatCompletion()
      : completions.create(request));
    const { message } = choices[0]!;
    return { shown: message.content ?? "", failed: false, kept: [...request.messages, message] };
  });
}

const chat = door(
  { name: "useChat", path: "/chat", body: (text) => ({ id: "chat", messages: [userSays(text)] }) },
  async (url, token, text, after) => {
    const { id = `chat-${Buffer.from(text).toString("hex")}`, messages: earlier = [] } = after?.kept ?? {};
    const messages = [...earlier, userSays(text)];
    const message = await uiMessage(url, token, id, messages);
    const shown = message.parts.map((part: any) => part.text ?? part.title ?? part.toolName ?? "").join("\n");
    return { shown, failed: false, kept: { id, messages: [...messages, message] } };
  },
);

export const DOORS = [mcp("auto"), mcp("legacy"), openai(false), openai(true), chat];
