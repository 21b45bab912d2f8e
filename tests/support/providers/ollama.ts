import { type Api, must, signatureOf, toolOf, USAGE, within } from "./api.ts";

export const ollama: Api = {
  name: "ollama/qwen3",
  path: /^\/api\/chat$/,
  read({ messages, tools = [], options: { num_ctx = 4096 } = {}, truncate = true }) {
    const fits = JSON.stringify(messages.map(({ content }: any) => content)).length / 4 <= num_ctx;
    must(fits || truncate, "the input length exceeds the context length");
    for (const { content, tool_calls = [] } of messages) {
      const isTyped =
        typeof content === "string" && tool_calls.every((call: any) => typeof call.function.arguments === "object");
      must(isTyped, "json: cannot unmarshal into Go struct field ChatRequest.messages");
    }
    for (const schema of tools.flatMap((tool: any) => within(tool.function.parameters)))
      must(typeof schema === "object", "json: cannot unmarshal bool into Go struct field ToolProperty");
    return {
      tools: tools.map((tool: any) => toolOf(tool.function)),
      results: messages.flatMap(({ role, content }: any) => (role === "tool" ? content : [])),
      pictures: messages.flatMap((message: any) => message.images ?? []),
      signatures: messages.flatMap((message: any) => message.thinking || []),
    };
  },
  events({ text = "", calls = [], stop = "stop" }, number) {
    const tool_calls = calls.map(([name, input]) => ({ function: { name, arguments: input } }));
    return [
      { message: { role: "assistant", content: "", thinking: signatureOf("ollama", number) }, done: false },
      { message: { role: "assistant", content: text, tool_calls }, done: false },
      {
        message: { role: "assistant", content: "" },
        done: true,
        done_reason: stop,
        prompt_eval_count: USAGE.input,
        eval_count: USAGE.output,
      },
    ];
  },
};
