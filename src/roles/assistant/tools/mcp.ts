import type { Step } from "../../../core/agent/agent.ts";
import { extensionFor, isPicture } from "../../../core/text/media-types.ts";
import { defineTool, type Tool } from "../../../core/tools/tool.ts";
import type { McpConnection } from "../../../services/mcp/connection.ts";
import { type Session, toolNamer } from "./tool.ts";

/** The lists are journalled, so a server that changes its tools cannot make a replay diverge. */
export async function mcpTools(
  servers: readonly McpConnection[],
  reserved: readonly string[],
  { task, workspace }: Session,
): Promise<Tool[]> {
  const lists = await Promise.all(
    servers.map(async (server) => {
      const definitions = await task.step(`list the tools of ${server.name}`, ({ signal }) => server.tools(signal));
      return definitions.map((definition) => ({ server, definition }));
    }),
  );
  const own = [...reserved, ...lists.flat().map(({ definition }) => definition.name)];
  const nameFor = toolNamer(reserved);
  let attachments = 0;
  return lists.flat().map(({ server, definition }): Tool => {
    const shared = own.indexOf(definition.name) !== own.lastIndexOf(definition.name);
    const name = nameFor(shared ? `${server.name}__${definition.name}` : definition.name);
    const idempotent = definition.idempotent === true;
    return defineTool({
      ...server.actionOf(definition),
      name,
      description: definition.description,
      input: definition.input,
      idempotent,
      async flow(input, task, { id }) {
        const call = ({ signal }: Step) => server.call(definition.name, input, signal);
        const result = await task.step(name, call, { key: id, idempotent });
        const files = result.files.map(({ mediaType, base64 }) => {
          attachments += 1;
          const file = `${name}-${attachments}.${extensionFor(mediaType)}`;
          return { name: file, mediaType, bytes: Buffer.from(base64, "base64") };
        });
        for (const file of files) workspace.add(file.name, file.bytes, file.mediaType);
        const notes = files.map((file) => `The file ${file.name} goes out with your answer.`);
        const text = [result.text, ...notes].filter(Boolean).join("\n") || "Done.";
        return files.some(isPicture) ? { text, files: files.filter(isPicture) } : text;
      },
    });
  });
}
