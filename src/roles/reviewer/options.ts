import * as z from "zod";
import { duration, filePath, oneOrMany } from "../../core/schema/values.ts";

const CHECK_HELP =
  'Expected syntax, lint, docstrings, tests, strength, rubric, { rubric: "..." } or { command: "..." }';

const check = z.union(
  [
    z.enum(["syntax", "lint", "docstrings", "tests", "strength", "rubric"]),
    z.strictObject({ rubric: z.string().min(1) }),
    z.strictObject({ command: z.string().min(1), name: z.string().min(1).optional(), time: duration.optional() }),
  ],
  CHECK_HELP,
);

export const reviewerKeys = {
  checks: z.array(check).min(1).max(40).default(["syntax", "tests", "strength"]),
  require_tests: z.boolean().default(true).describe("Rejects code that comes without tests"),
  classpath: oneOrMany(filePath).optional().describe("Jars for Java, such as JUnit's"),
};

export type ReviewerOptions = z.output<z.ZodObject<typeof reviewerKeys>>;
