import * as z from "zod";
import type { Problem } from "../../core/schema/problem.ts";
import { duration, filePath, oneOrMany } from "../../core/schema/values.ts";
import { repositoryKeys } from "../../repository/options.ts";

const CHECK_HELP =
  'Expected syntax, lint, docstrings, tests, strength, rubric, { rubric: "..." }, { command: "..." } or { suite: "..." }';

const labels = {
  name: z.string().min(1).optional().describe("What the verdict calls this check"),
  time: duration
    .optional()
    .describe("How long it may run, in place of the sandbox's `time`, or of 10m in a repository"),
};
const commandCheck = z.strictObject({
  command: z.string().min(1).describe("A command that must exit with 0"),
  ...labels,
});
const suiteCheck = z.strictObject({
  suite: z.string().min(1).describe("The command that runs the repository's tests, and writes JUnit XML to $REPORT"),
  ...labels,
});

const check = z.union(
  [
    z.enum(["syntax", "lint", "docstrings", "tests", "strength", "rubric"]),
    z.strictObject({ rubric: z.string().min(1).describe("The criteria by which a model judges the work") }),
    commandCheck,
    suiteCheck,
  ],
  CHECK_HELP,
);

export const reviewerKeys = {
  checks: z
    .array(check)
    .min(1)
    .max(40)
    .default(["syntax", "tests", "strength"])
    .describe("What the work must pass. See docs/review.md, and for a repository docs/proof.md"),
  require_tests: z.boolean().default(true).describe("Rejects code that comes without tests"),
  classpath: oneOrMany(filePath).optional().describe("Jars for Java, such as JUnit's"),
  repo: repositoryKeys.repo.optional().describe("The git repository whose changes it reviews, or a folder in one"),
  base: z.string().min(1).optional().describe("The branch or commit that work has to start from"),
  setup: repositoryKeys.setup,
  test_files: oneOrMany(z.string().min(1)).optional().describe("Globs of the repository's tests and their data"),
};

export type ReviewerOptions = z.output<z.ZodObject<typeof reviewerKeys>>;
export type RepositoryReview = ReviewerOptions & { repo: string };

export function hasRepository(options: ReviewerOptions): options is RepositoryReview {
  return options.repo !== undefined;
}

export function commandsOf({ checks }: ReviewerOptions): z.output<typeof commandCheck>[] {
  return checks.filter((check) => typeof check === "object" && "command" in check);
}

export function suitesOf({ checks }: ReviewerOptions): z.output<typeof suiteCheck>[] {
  return checks.filter((check) => typeof check === "object" && "suite" in check);
}

/** The criteria of each `rubric`. */
export function rubricsOf({ checks }: ReviewerOptions): string[] {
  return checks.flatMap((check) => {
    if (check === "rubric") return [""];
    return typeof check === "object" && "rubric" in check ? [check.rubric] : [];
  });
}

/** Files and repositories have different checks. */
export function problemsOf(options: ReviewerOptions): Problem[] {
  const hasSuite = suitesOf(options).length > 0;
  if (!hasRepository(options)) {
    const keys = (["base", "setup", "test_files"] as const).filter((key) => options[key] !== undefined);
    return [
      ...keys.map((key) => ({ path: [key], message: `\`${key}\` needs \`repo\`` })),
      ...(hasSuite ? [{ path: ["checks"], message: "A `suite` needs `repo`, the repository to run it in" }] : []),
    ];
  }
  const unfit = options.checks.filter(
    (check) => typeof check === "string" && check !== "rubric" && !(check === "strength" && hasSuite),
  );
  const remedy = 'Write checks: [{ suite: "COMMAND that writes JUnit XML to $REPORT" }, strength], or a { command }';
  return unfit.length > 0
    ? [{ path: ["checks"], message: `With \`repo\`, ${unfit.join(", ")} cannot run. ${remedy}` }]
    : [];
}
