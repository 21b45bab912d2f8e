/** git as it runs outside the sandbox: with nobody's configuration, and so with no program of anybody's. */

import { type ProgramOptions, program } from "./programs.ts";

export type Git = (args: string[], options?: ProgramOptions) => Promise<Buffer>;

const SETTINGS = {
  "core.hooksPath": "/dev/null",
  "core.fsmonitor": "false",
  "core.attributesFile": "/dev/null",
  "core.excludesFile": "/dev/null",
  "core.quotePath": "true",
  "gc.auto": "0",
  "maintenance.auto": "false",
  // A partial clone would otherwise fetch what it lacks.
  "protocol.allow": "never",
  // The team file names the repository, which may be a mounted one of another account.
  "safe.directory": "*",
};
const FLAGS = Object.entries(SETTINGS).flatMap(([key, value]) => ["-c", `${key}=${value}`]);
const ENV = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_ATTR_NOSYSTEM: "1",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_TERMINAL_PROMPT: "0",
};

export function gitIn(cwd: string, env: Record<string, string> = {}): Git {
  return (args, options) =>
    program("git", [...FLAGS, ...args], { ...options, cwd, env: { ...ENV, ...env, ...options?.env } });
}

export function line(output: Buffer): string {
  return output.toString().replace(/\n$/, "");
}

/** The fields of `-z` output. A name need not be UTF-8, and latin1 keeps its every byte. */
export function fields(output: Buffer, encoding: "utf8" | "latin1" = "utf8"): string[] {
  return output.toString(encoding).split("\0").slice(0, -1);
}

/** A patch that `git apply` takes, between two trees or commits. */
export function diff(git: Git, from: string, to: string): Promise<Buffer> {
  const plain = ["--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none"];
  return git(["diff-tree", "-r", "-p", "--binary", "--find-renames", ...plain, "--end-of-options", from, to]);
}
