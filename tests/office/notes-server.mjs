// An MCP server from the official SDK, on standard input and output.

import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const said = (text) => ({ content: [{ type: "text", text }] });

function notesServer() {
  const server = new McpServer({ name: "notes", version: "1.0.0" });
  for (const name of ["add_note", "delete_note"]) {
    server.registerTool(name, { description: name, inputSchema: z.object({ title: z.string() }) }, ({ title }) => {
      appendFileSync("calls.log", `${name} ${title}\n`);
      return said(`${name} done: ${title}`);
    });
  }
  server.registerTool("environment", {}, () => said(JSON.stringify(process.env)));
  server.registerTool("locked", {}, () => ({ ...said("the notebook is locked"), isError: true }));
  server.registerTool("crash", {}, () => process.exit(1));
  server.registerTool("picture", {}, () => ({ content: [{ type: "image", mimeType: "image/png", data: "AAEC" }] }));
  return server;
}

serveStdio(notesServer);
