// An OpenAI-compatible server that begins each answer and never ends it, unless the request says "quick".
// A GET tells how many answers it has begun.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const chunk = (delta, finish_reason) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
let begun = 0;

createServer(async (request, response) => {
  if (request.method === "GET") return response.end(String(begun));
  const body = await text(request);
  begun += 1;
  response.writeHead(200, { "content-type": "text/event-stream" }).write(chunk({ content: "Well" }));
  if (body.includes("quick")) response.end(`${chunk({}, "stop")}data: [DONE]\n\n`);
}).listen({ port: Number(process.argv[2]), host: "127.0.0.1", backlog: 8192 });
