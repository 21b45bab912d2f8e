import * as z from "zod";
import type { TaskFile } from "../../../core/agent/content.ts";
import type { ActionKind } from "../../../core/policy/action.ts";
import { withBytes } from "../../../core/task/parts.ts";
import { isPicture } from "../../../core/text/media-types.ts";
import { literal } from "../../../core/text/patterns.ts";
import { defineTool, type Tool } from "../../../core/tools/tool.ts";
import { textsOf } from "../../attachments/texts.ts";
import type { Session } from "./tool.ts";

export const READ_FILE: ActionKind = { name: "read_conversation_file", risk: "read" };

const PART_CHARS = 20_000;
const BEFORE_MATCH_CHARS = 500;

/** Reads the files that the prompt does not hold whole. */
export function readFileTool(unshown: readonly TaskFile[], session: Session): Tool {
  const texts = new Map<TaskFile, ReturnType<typeof textsOf>>();
  return defineTool({
    ...READ_FILE,
    description: `Reads a file of this conversation that is not shown whole, ${PART_CHARS} characters at a time.`,
    input: z.object({
      name: z.string(),
      from: z.int().min(0).default(0).describe("The character to start at"),
      find: z.string().default("").describe("Starts where these words next stand"),
    }),
    async flow({ name, from, find }, task) {
      const wanted = unshown.find((file) => file.name === name);
      if (!wanted) return `Error: there is no such file. There are: ${unshown.map((file) => file.name).join(", ")}.`;
      session.informed = true;
      const { files = [] } = await withBytes({ files: [wanted] });
      if (isPicture(wanted) && files[0]?.bytes) return { text: name, files };
      const reading = texts.get(wanted) ?? textsOf(task, session.context, files, Infinity);
      texts.set(wanted, reading);
      const [{ text = "", problem = "" } = {}] = await reading;
      if (problem) return `Error: ${problem}`;
      const found = text.slice(from).search(new RegExp(literal(find), "i"));
      if (found < 0) return `${name} does not have these words after character ${from}.`;
      const start = from + Math.max(0, found - BEFORE_MATCH_CHARS);
      const part = text.slice(start, start + PART_CHARS);
      return `Characters ${start} to ${start + part.length} of ${text.length}:\n${part}`;
    },
  });
}
