// An MCP server that notes each call in the file that it is given, and never answers the first.

import { appendFileSync, existsSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const log = process.argv[2];

serveStdio(() => {
  const server = new McpServer({ name: "bank", version: "1.0.0" });
  for (const [name, annotations] of Object.entries({ pay: {}, set_limit: { idempotentHint: true } })) {
    server.registerTool(name, { annotations }, async () => {
      const isFirst = !existsSync(log);
      appendFileSync(log, `${name}\n`);
      if (isFirst) await new Promise(() => {});
      return { content: [{ type: "text", text: "done" }] };
    });
  }
  return server;
});
