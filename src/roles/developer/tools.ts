import * as z from "zod";
import type { Sandbox } from "../../core/agent/sandbox.ts";
import { hasCode, messageOf } from "../../core/errors.ts";
import type { ActionKind } from "../../core/policy/action.ts";
import { clipped } from "../../core/tools/results.ts";
import type { Tool } from "../../core/tools/tool.ts";
import { concurrencyLimit } from "../../core/waiting.ts";
import { EDIT, READ, shellIn, WRITE } from "./actions.ts";
import { readPage, replaceOnce, writeWhole } from "./file-tools.ts";
import type { Access, Workspace } from "./workspace.ts";

const OUTPUT_CHARS = 10_000;
const HEADLINE_CHARS = 100;
/** Linux takes no longer argument. */
const COMMAND_BYTES = 128 * 1024 - 1;
const UNCHANGED = " That adds nothing to your change: the file was already so, or git ignores it.";

const path = z.string().min(1).describe("From the folder that commands start in");
const command = z
  .string()
  .min(1)
  .refine(
    (text) => !text.includes("\0") && Buffer.byteLength(text) <= COMMAND_BYTES,
    "Expected under 128 KB, with no NUL",
  );

async function runCommand({ copy, signal }: Access, command: string): Promise<string> {
  const { exitCode, output, stopped } = await copy.run(command, { signal });
  const advice = output.length > OUTPUT_CHARS ? "[To see the rest, narrow the command with grep, head or tail.]" : "";
  const ending = stopped?.message ?? `Exit code ${exitCode}.`;
  return [clipped(output.trimEnd(), OUTPUT_CHARS), advice, ending].filter(Boolean).join("\n");
}

/** Whole words only, since half a secret would no longer be known as one and hidden. */
function headline(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length <= HEADLINE_CHARS ? line : `${line.slice(0, HEADLINE_CHARS).replace(/\S*$/, "")}…`;
}

/** A wrong path is the model's to correct. */
function forgiving(work: Promise<string>): Promise<string> {
  return work.catch((error: unknown) => {
    if (hasCode(error, "path_invalid", "EACCES", "EISDIR", "ENOENT")) return `Error: ${messageOf(error)}`;
    throw error;
  });
}

/** `check` throws what ended the loop, if the model did not. */
export function toolsFor(workspace: Workspace, sandbox: Sandbox): { tools: Tool[]; check(): void } {
  // The calls of one turn share their files, so they run in the order written.
  const inTurn = concurrencyLimit(1);
  const failures: unknown[] = [];

  function tool<Input extends z.ZodObject>(
    about: Pick<ActionKind, "name" | "risk"> & { description: string; input: Input },
    use: (input: z.output<Input>, key: string) => Promise<string>,
  ): Tool {
    const flow: Tool<z.output<Input>>["flow"] = (input, task, { id }) =>
      inTurn(async () => {
        if (failures.length > 0) return "";
        task.progress(`${about.name} ${headline(String(input.command ?? input.path))}`);
        return use(input, id).catch((error: unknown) => void failures.push(error));
      });
    return {
      ...about,
      flow,
      // No model can mend a lost copy or a missing sandbox, so none is paid to try.
      get final() {
        return failures.length > 0;
      },
    };
  }

  async function changeFile(name: string, key: string, use: (access: Access) => Promise<string>): Promise<string> {
    const { text, changed } = await workspace.change(name, (access) => forgiving(use(access)), key);
    return changed || /^Error: /m.test(text) ? text : text + UNCHANGED;
  }

  const tools = [
    tool(
      { ...shellIn(sandbox), description: "Runs a bash command, and gives its output", input: z.object({ command }) },
      async (input, key) => {
        const { text } = await workspace.change("shell", (access) => runCommand(access, input.command), key);
        // The loop stops a model that keeps getting one result, which after an edit is no sign of going in circles.
        return `${text} Calls that have changed files so far: ${workspace.changes}.`;
      },
    ),
    tool(
      {
        ...READ,
        description: "Reads a text file",
        input: z.object({ path, line: z.int().min(1).optional().describe("The line to start at, in a long file") }),
      },
      (input, key) => workspace.look("read", (access) => forgiving(readPage(access, input)), key),
    ),
    tool(
      {
        ...EDIT,
        description: "Replaces text that occurs exactly once in a file",
        input: z.object({
          path,
          old: z.string().min(1).describe("The exact text, with its whitespace"),
          new: z.string(),
        }),
      },
      (input, key) => changeFile("edit", key, (access) => replaceOnce(access, input)),
    ),
    tool(
      {
        ...WRITE,
        description: "Writes a whole file, and makes its folders",
        input: z.object({ path, content: z.string() }),
      },
      (input, key) => changeFile("write", key, (access) => writeWhole(access, input)),
    ),
  ];
  return {
    tools,
    check() {
      if (failures.length > 0) throw failures[0];
    },
  };
}
