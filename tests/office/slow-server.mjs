// An MCP server that is slow, says too much, and ends neither when its input closes nor when it is asked to.

import { appendFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const said = (text) => ({ content: [{ type: "text", text }] });

appendFileSync("pids", `${process.pid}\n`);
if (process.argv.includes("--stubborn")) {
  setInterval(() => {}, 1000);
  process.on("SIGTERM", () => {});
}

serveStdio(() => {
  const server = new McpServer({ name: "slow", version: "1.0.0" });
  server.registerTool("huge", {}, () => said("x".repeat(11 * 1024 * 1024)));
  server.registerTool("silent", {}, () => new Promise(() => {}));
  server.registerTool("work", {}, async ({ mcpReq }) => {
    for (let progress = 1; progress <= 30; progress += 1) {
      const params = { progressToken: mcpReq._meta.progressToken, progress };
      await mcpReq.notify({ method: "notifications/progress", params });
      await setTimeout(100);
    }
    return said("worked");
  });
  return server;
});
