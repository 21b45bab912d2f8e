// Calls the tool, and then answers with its result. Each call leaves a line beside those of the steps.

import { appendFileSync } from "node:fs";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

export default {
  specificationVersion: "v3",
  provider: "bench",
  modelId: "stamping",
  supportedUrls: {},
  async doStream({ prompt }) {
    const task = prompt.find(({ role }) => role === "user").content[0].text;
    const result = prompt.find(({ role }) => role === "tool")?.content[0].output.value;
    appendFileSync(
      "executions.jsonl",
      `${JSON.stringify({ task, step: `model ${result ? 2 : 1}`, at: Date.now() })}\n`,
    );
    const call = { type: "tool-call", toolCallId: "call", toolName: "stamp", input: "{}" };
    const part = result ? { type: "text-delta", id: "0", delta: result } : call;
    const finishReason = { unified: result ? "stop" : "tool-calls" };
    return { stream: ReadableStream.from([part, { type: "finish", finishReason, usage }]) };
  },
};
