/** Calls a tool at every turn but the last, where it answers with the process's CPU time at each turn. */

const TURNS = 200;
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
let cpuMs = [];

export default {
  specificationVersion: "v3",
  provider: "bench",
  modelId: "looping",
  supportedUrls: {},
  async doStream({ prompt }) {
    if (prompt.length === 1) cpuMs = [];
    const { user, system } = process.cpuUsage();
    const turn = cpuMs.push((user + system) / 1000);
    const call = { type: "tool-call", toolCallId: `call-${turn}`, toolName: "read", input: `{"page":${turn}}` };
    const part = turn < TURNS ? call : { type: "text-delta", id: "0", delta: JSON.stringify(cpuMs) };
    const finishReason = { unified: turn < TURNS ? "tool-calls" : "stop" };
    return { stream: ReadableStream.from([part, { type: "finish", finishReason, usage }]) };
  },
};
