import type { McpConnection } from "../../../services/mcp/connection.ts";
import { type Session, type Tool, toolName } from "./tool.ts";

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
  const taken = new Set(reserved);
  let attachments = 0;
  return lists.flat().map(({ server, definition }): Tool => {
    const qualified = `${server.name}__${definition.name}`;
    const shared = own.indexOf(definition.name) !== own.lastIndexOf(definition.name);
    const name = toolName(shared ? qualified : definition.name, taken);
    taken.add(name);
    return {
      ...definition,
      name,
      aliases: [definition.name, qualified],
      async run(input, step) {
        const { text, files } = await task.step(step, ({ signal }) => server.call(definition.name, input, signal), {
          idempotent: definition.idempotent === true,
        });
        const notes = files.map(({ mediaType, base64 }) => {
          attachments += 1;
          const file = `${name}-${attachments}.${/\/([a-z\d]{1,4})\b/.exec(mediaType)?.[1] ?? "bin"}`;
          workspace.add(file, Buffer.from(base64, "base64"), mediaType);
          return `The file ${file} goes out with your answer.`;
        });
        return [text, ...notes].filter(Boolean).join("\n") || "Done.";
      },
    };
  });
}
