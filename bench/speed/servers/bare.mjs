// The ceiling: node:http answering with a completed task, and doing nothing else.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

createServer(async (request, response) => {
  if (request.method === "GET") return response.end("{}");
  const { id, params } = await json(request);
  const artifacts = [{ artifactId: "answer", parts: params.message.parts }];
  const task = { id: crypto.randomUUID(), status: { state: "TASK_STATE_COMPLETED" }, artifacts };
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ jsonrpc: "2.0", id, result: { task } }));
}).listen(Number(process.argv[2]), "127.0.0.1");
