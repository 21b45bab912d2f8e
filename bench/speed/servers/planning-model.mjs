/** Assigns an autopilot's items and finds each one done. At its end it writes down the longest prompt that it got. */

import { writeFileSync } from "node:fs";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
let longest = 0;
process.once("exit", () => writeFileSync("longest-prompt", String(longest)));

export default {
  specificationVersion: "v3",
  provider: "bench",
  modelId: "planning",
  supportedUrls: {},
  async doStream({ prompt }) {
    longest = Math.max(longest, JSON.stringify(prompt).length);
    const { items } = JSON.parse(prompt.at(-1).content[0].text);
    const answer = items
      ? { items: items.map(({ id }) => ({ id, agent: "echo", doneWhen: ["It is echoed"] })) }
      : { done: true, reason: "It is." };
    const parts = [
      { type: "text-delta", id: "0", delta: JSON.stringify(answer) },
      { type: "finish", finishReason: { unified: "stop" }, usage },
    ];
    return { stream: ReadableStream.from(parts) };
  },
};
