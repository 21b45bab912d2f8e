/** Makes each kind of call in turn, and answers with how long each took. The request is the time of its sending. */

import { readFileSync } from "node:fs";

const ROUNDS = 20;
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const CALLS = {
  read: (n) => ["read", { path: `src/part-${n}/file-${n}.js` }],
  write: (n) => ["write", { path: `src/new-${n}.js`, content: "before\n" }],
  edit: (n) => ["edit", { path: `src/new-${n}.js`, old: "before", new: "after" }],
  "shell, which changes nothing": (n) => ["shell", { command: `echo ${n}` }],
  "shell, which changes a file": (n) => ["shell", { command: `echo more >> src/new-${n}.js` }],
};
const KINDS = Object.keys(CALLS);
let run;

/** Of this process and of the programs that it has run, in ticks of 10 ms. */
function cpuMs() {
  const ticks = readFileSync("/proc/self/stat", "utf8").split(" ").slice(13, 17);
  return 10 * ticks.reduce((sum, count) => sum + Number(count), 0);
}

function next(prompt) {
  const turn = prompt.filter(({ role }) => role === "assistant").length;
  const last = prompt.at(-1).content[0];
  if (turn === 0) run = { firstCallMs: Date.now() - Number(last.text), waitsMs: {}, cpuMs: {} };
  else {
    if (/Error|Exit code [^0]/.test(JSON.stringify(last))) throw new Error(JSON.stringify(last));
    const kind = KINDS[(turn - 1) % KINDS.length];
    run.waitsMs[kind] = [...(run.waitsMs[kind] ?? []), performance.now() - run.calledAt];
    run.cpuMs[kind] = (run.cpuMs[kind] ?? 0) + (cpuMs() - run.cpuAtCall) / ROUNDS;
  }
  run.cpuAtCall = cpuMs();
  run.calledAt = performance.now();
  if (turn === ROUNDS * KINDS.length) return { type: "text-delta", id: "0", delta: JSON.stringify(run) };
  const [toolName, input] = CALLS[KINDS[turn % KINDS.length]](Math.floor(turn / KINDS.length));
  return { type: "tool-call", toolCallId: `call-${turn}`, toolName, input: JSON.stringify(input) };
}

export default {
  specificationVersion: "v3",
  provider: "bench",
  modelId: "developing",
  supportedUrls: {},
  async doStream({ prompt }) {
    const part = next(prompt);
    const finishReason = { unified: part.type === "tool-call" ? "tool-calls" : "stop" };
    return { stream: ReadableStream.from([part, { type: "finish", finishReason, usage }]) };
  },
};
