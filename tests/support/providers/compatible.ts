import { type Api, afterComma, must, mustFitOpenAi, signatureOf, toolOf, USAGE, written } from "./api.ts";

/** Chat Completions as DeepSeek serves it. */
export const compatible: Api = {
  name: "openai/deepseek-v4",
  path: /^\/v1\/chat\/completions$/,
  read({ messages, tools = [], response_format }) {
    must(response_format?.type !== "json_schema", "This response_format type is unavailable now");
    for (const tool of tools) mustFitOpenAi(tool.function.parameters);
    for (const [index, { tool_calls = [], role, content }] of messages.entries()) {
      must(role !== "tool" || typeof content === "string", "A tool message's content must be a string.");
      const answered = messages.slice(index + 1, index + 1 + tool_calls.length).map((next: any) => next.tool_call_id);
      for (const call of tool_calls) {
        must(answered.includes(call.id), "An assistant message with 'tool_calls' must be followed by tool messages.");
        JSON.parse(call.function.arguments);
      }
    }
    const parts = messages.flatMap(({ content }: any) => (Array.isArray(content) ? content : []));
    return {
      tools: tools.map((tool: any) => toolOf(tool.function)),
      results: messages.flatMap(({ role, content }: any) => (role === "tool" ? content : [])),
      pictures: parts.flatMap((part: any) => (part.image_url ? afterComma(part.image_url.url) : [])),
      signatures: messages.flatMap((message: any) => message.reasoning_content ?? []),
    };
  },
  events({ text, calls = [], stop }, number) {
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      choices: [{ index: 0, delta, finish_reason }],
    });
    const usage = {
      prompt_tokens: USAGE.input,
      prompt_tokens_details: { cached_tokens: USAGE.cached },
      completion_tokens: USAGE.output,
    };
    return [
      chunk({ role: "assistant", reasoning_content: signatureOf("compatible", number) }),
      chunk({ content: text }),
      // Some servers number each reply's calls from zero, and with characters that others refuse.
      ...calls.map(([name, input], index) =>
        chunk({
          tool_calls: [
            {
              index,
              id: `functions.${name}:${index}`,
              type: "function",
              function: { name, arguments: written(input) },
            },
          ],
        }),
      ),
      { ...chunk({}, stop ?? (calls.length > 0 ? "tool_calls" : "stop")), usage },
    ];
  },
};
