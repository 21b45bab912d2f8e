import * as z from "zod";
import { oneOrMany } from "../../core/schema/values.ts";

/** A pattern that would silently protect nothing, and what to write in its place. */
const MISTAKES: [RegExp, string][] = [
  [/\\/, "Separate folders with /, not with a backslash"],
  [/^(\/|~\/|[a-z]:\/)|(^|\/)\.\.(\/|$)/i, "Expected a path inside the folder, such as hr/**"],
  [/^!/, "A pattern cannot be negated: list what is restricted. For a name that starts with !, write ? in its place"],
  [/^$/, "Expected a pattern, such as hr/**"],
];

/** Who may read which files: the groups of each pattern. */
export type Readers = Record<string, string[]>;

export const readersOption = z
  .record(z.string(), oneOrMany(z.string().min(1)))
  .superRefine((readers, context) => {
    for (const pattern of Object.keys(readers)) {
      const [, message] = MISTAKES.find(([mistake]) => mistake.test(pattern.trim())) ?? [];
      if (message) context.addIssue({ code: "custom", path: [pattern], message });
    }
  })
  .optional()
  .describe('The groups that may read the files of each pattern, as in { "hr/**": [hr] }. Other files are everyone\'s');
