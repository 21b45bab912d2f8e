/** A project whose runner is a few lines of shell, so that a review of it costs little. */

import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git } from "../support/repositories.ts";
import { folder } from "../support/teams.ts";

/** Null deletes a file. */
export type Edits = Record<string, string | null>;

export const RUNNER = `exec > "$REPORT"; echo "<testsuite file='$REPORT'>"
for file in tests/*.sh; do
  name=$(basename "$file" .sh); said=$(. ./lib.sh; . "./$file" 2>&1)
  case $? in 0) mark= ;; 77) mark="<skipped/>" ;; 99) name="loading $name"; mark="<error/>" ;; *) mark="<failure>$said</failure>" ;; esac
  echo "<testcase name='$name'>$mark</testcase>"
done; echo "</testsuite>"
`;

export const is = (name: string, value: number): string =>
  `[ "$${name}" = ${value} ] || { echo "${name} is $${name}"; exit 1; }\n`;

/** Its bug is the tax of 0. */
export const SHOP = { "run.sh": RUNNER, "lib.sh": "price=5\ntax=0\n", "tests/price.sh": is("price", 5) };
export const FIX = { "lib.sh": "price=5\ntax=1\n", "tests/tax.sh": is("tax", 1) };
/** The fix with its test, and a wrong price. */
export const HARM = { ...FIX, "lib.sh": "price=6\ntax=1\n" };
export const CHECKS = [{ suite: "sh run.sh" }, "strength"];

export function edit(dir: string, edits: Edits): void {
  for (const [name, text] of Object.entries(edits)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    if (text === null) rmSync(join(dir, name));
    else writeFileSync(join(dir, name), text);
  }
}

export function patchOf(repo: string, edits: Edits): string {
  const clone = folder();
  git(clone, "clone", "-q", repo, ".");
  edit(clone, edits);
  git(clone, "add", "-A");
  return execFileSync("git", ["diff", "--cached", "--binary"], { cwd: clone }).toString();
}
