// The same three steps as a DBOS workflow behind HTTP, with its default settings. It reads and answers as much of
// A2A as the load needs, and checks no caller.

import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { DBOS } from "@dbos-inc/dbos-sdk";

const [port, systemDatabaseUrl] = process.argv.slice(2);

async function steps(text) {
  for (let n = 0; n < 3; n += 1) await DBOS.runStep(async () => randomBytes(150).toString("base64"), { name: "work" });
  return text;
}

const workflow = DBOS.registerWorkflow(steps);
DBOS.setConfig({ name: "bench", systemDatabaseUrl, logLevel: "error" });
await DBOS.launch();

createServer(async (request, response) => {
  const { messageId: id, parts } = (await json(request)).params.message;
  const text = await DBOS.withNextWorkflowID(id, () => workflow(parts[0].text));
  const task = { id, status: { state: "TASK_STATE_COMPLETED" }, artifacts: [{ parts: [{ text }] }] };
  response.end(JSON.stringify({ result: { task } }));
}).listen(Number(port), "127.0.0.1", () => process.send("ready"));
