/** The agent that the official conformance kit expects: the start of a message's id says what to do. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Agent, Reply, Task } from "../../src/index.ts";

/** Twice the time for which the kit reads a stream. */
const LONG_MS = 2000 * Number(process.env.TCK_STREAMING_TIMEOUT ?? 2);

const file = { name: "output.txt", mediaType: "text/plain" };
const withFile = (): Reply => ({ text: "", files: [{ ...file, bytes: Buffer.from("Generated file content") }] });

/** An agent does not see an answer's message id, so the answers that should leave it waiting are known by their text. */
async function askUntilDone(task: Task): Promise<string> {
  while ((await task.ask("What next?")).text.startsWith("TCK history message"));
  return "Hello from TCK";
}

/** A longer prefix comes before any that starts it. */
const SCENARIOS: Record<string, (task: Task) => string | Reply | Promise<string>> = {
  "tck-artifact-text": () => "Generated text content",
  "tck-artifact-file-url": () => ({ text: "", files: [{ ...file, url: "https://example.com/output.txt" }] }),
  "tck-artifact-file": withFile,
  "tck-artifact-data": () => ({ text: "", data: { key: "value", count: 42 } }),
  "tck-message-response": () => ({ text: "Direct message response", direct: true }),
  "tck-input-required": askUntilDone,
  "tck-reject-task": (task) => task.reject("rejected"),
  "tck-stream-001": () => "Stream hello from TCK",
  "tck-stream-003": () => "Stream task lifecycle",
  "tck-stream-ordering-001": () => "Ordered output",
  "tck-stream-artifact-text": () => "Streamed text content",
  "tck-stream-artifact-file": withFile,
  "tck-stream-artifact-chunked": (task) => {
    task.write("chunk-1 ");
    task.write("chunk-2");
    return "chunk-1 chunk-2";
  },
  "test-resubscribe-message-id": (task) => sleep(LONG_MS, "Done", { signal: task.signal }),
};

const agent: Agent = async (task) => {
  const scenario = Object.entries(SCENARIOS).find(([prefix]) => task.messageId.startsWith(prefix))?.[1];
  return scenario ? scenario(task) : "Hello from TCK";
};

export default agent;
