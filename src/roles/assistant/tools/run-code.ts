import type { ActionKind } from "../../../core/policy/action.ts";
import { defineTool, type Tool } from "../../../core/tools/tool.ts";
import { relativeName } from "../../../sandbox/file-names.ts";
import { node, python } from "../../../sandbox/toolchains.ts";
import type { Session } from "./tool.ts";

export const RUN_CODE: ActionKind = { name: "run_code", risk: "reversible" };

/** What one run may hand back. It is kept in the journal. */
const MAX_KEPT_BYTES = 5 * 2 ** 20;

function programOf(language: unknown, code: string): { name: string; find: typeof python } {
  if (language !== "javascript") return { name: "__run__.py", find: python };
  return { name: /\brequire\(/.test(code) ? "__run__.cjs" : "__run__.mjs", find: node };
}

export function runCodeTool({ context, workspace }: Session): Tool {
  async function execute(language: unknown, code: string, signal: AbortSignal) {
    const { name, find } = programOf(language, code);
    const toolchain = await find();
    const given = workspace.files.flatMap(({ name, bytes }) => (bytes && relativeName(name) ? { name, bytes } : []));
    const { exitCode, output, stopped, files } = await context.sandbox.run({
      command: [toolchain.executable, name],
      files: [...given, { name, bytes: Buffer.from(code) }],
      toolchains: [toolchain],
      collect: true,
      signal,
    });
    const fits = files.reduce((sum, { bytes }) => sum + bytes.length, 0) <= MAX_KEPT_BYTES;
    const names = files.map((file) => file.name).join(", ");
    const made = fits
      ? `Files made, which go out with your answer: ${names}`
      : `Too large to keep (over 5 MB): ${names}`;
    return {
      text: [stopped?.message ?? `Exit code ${exitCode}.`, names && made, output].filter(Boolean).join("\n"),
      files: fits ? files.map((file) => ({ name: file.name, base64: Buffer.from(file.bytes).toString("base64") })) : [],
    };
  }

  return defineTool({
    ...RUN_CODE,
    description:
      "Runs a program with no network, and returns what it prints. The conversation's files are in its working folder, whole. Files that it writes there are kept.",
    input: {
      type: "object",
      properties: {
        language: { type: "string", enum: ["python", "javascript"], description: "By default, python" },
        code: { type: "string" },
      },
      required: ["code"],
    },
    async flow({ language, code }, task, { id }) {
      const { text, files } = await task.step(`run_code ${id}`, ({ signal }) =>
        execute(language, String(code), signal),
      );
      for (const { name, base64 } of files) workspace.add(name, Buffer.from(base64, "base64"));
      return text;
    },
  });
}
