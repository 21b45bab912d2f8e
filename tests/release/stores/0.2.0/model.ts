// Calls the tool, and then answers with its result.
export default {
  specificationVersion: "v3",
  provider: "fixture",
  modelId: "drawing",
  async doStream({ prompt }: { prompt: any[] }) {
    const result = prompt.find(({ role }) => role === "tool")?.content[0].output.value;
    const call = { type: "tool-call", toolCallId: "call", toolName: "ticket", input: "{}" };
    const usage = { inputTokens: { total: 1000 }, outputTokens: { total: 500 } };
    const finish = { type: "finish", finishReason: { unified: result ? "stop" : "tool-calls" }, usage };
    return { stream: ReadableStream.from([result ? { type: "text-delta", id: "0", delta: result } : call, finish]) };
  },
};
