/** Finds a repository's bug fixes by a rule that knows nothing of how they are reviewed. */

import { execFileSync } from "node:child_process";

/** Null deletes a file. */
export type Edits = Record<string, Buffer | string | null>;

export interface Fix {
  commit: string;
  subject: string;
  /** The commit's changes to tests and their data, and to everything else. */
  tests: Edits;
  others: Edits;
  /** One of its test files. */
  testFile: string;
}

const SOURCE = /\.(py|[jt]s|go)$/;
const TEST_FILE = /(^|\/)test_[^/]*\.py$|[._](test|spec)\.([jt]s|go|py)$/;
const TEST_FOLDER = /(^|\/)(tests?|testdata|__\w+__)\//;

export function git(cwd: string, ...args: string[]): Buffer {
  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "commit.gpgSign=false"];
  return execFileSync("git", [...identity, ...args], { cwd, maxBuffer: 2 ** 28 });
}

export function gitLines(cwd: string, ...args: string[]): string[] {
  return git(cwd, ...args)
    .toString()
    .split(/[\n\0]/)
    .filter(Boolean);
}

function fixOf(repo: string, commit: string, subject: string): Fix | undefined {
  const paths = (filter: string): string[] =>
    gitLines(repo, "diff-tree", "-r", "-z", "--name-only", `--diff-filter=${filter}`, `${commit}^`, commit);
  const written = paths("d");
  const isTest = (path: string): boolean => TEST_FILE.test(path) || TEST_FOLDER.test(path);
  const testFile = written.find((path) => TEST_FILE.test(path));
  if (!testFile || !written.some((path) => SOURCE.test(path) && !isTest(path))) return undefined;
  const fix: Fix = { commit, subject, tests: {}, others: {}, testFile };
  for (const path of [...paths("D"), ...written]) {
    const content = written.includes(path) ? git(repo, "cat-file", "blob", `${commit}:${path}`) : null;
    (isTest(path) ? fix.tests : fix.others)[path] = content;
  }
  return fix;
}

/** Newest first: each commit with one parent and "fix" or "bug" in its subject that changes a source file and a test. */
export function* fixesIn(repo: string): Generator<Fix> {
  for (const row of gitLines(repo, "log", "--min-parents=1", "--max-parents=1", "--format=%H %s")) {
    const [commit = "", ...words] = row.split(" ");
    const subject = words.join(" ");
    const isFix =
      /\b(fix(e[sd]|ing)?|bug(fix)?)\b/i.test(subject) && !/\b(lint\w*|typos?|format\w*|style|docs?)\b/i.test(subject);
    const fix = isFix && fixOf(repo, commit, subject);
    if (fix) yield fix;
  }
}
