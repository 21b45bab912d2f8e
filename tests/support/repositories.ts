import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { folder } from "./teams.ts";

const NO_CONFIG = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_OPTIONAL_LOCKS: "0" };

/** git as the person runs it. */
export function git(cwd: string, ...args: string[]): string {
  const flags = ["user.name=Person", "user.email=person@example.com", "core.hooksPath=/dev/null"];
  const env = { ...process.env, ...NO_CONFIG };
  return execFileSync("git", [...flags.flatMap((flag) => ["-c", flag]), ...args], { cwd, env, stdio: "pipe" })
    .toString()
    .trim();
}

export function commitAll(repo: string, message = "Change"): string {
  git(repo, "add", "-A");
  git(repo, "commit", "-qm", message);
  return git(repo, "rev-parse", "HEAD");
}

/** Every file of the checkout and of its git directory, but for objects and the team's own branches. */
function stateOf(repo: string): Record<string, string> {
  const paths = readdirSync(repo, { recursive: true, encoding: "utf8" })
    .filter((path) => !/^\.a2a-team\/|^\.git\/(objects|(logs\/)?refs\/heads\/a2a-team)\//.test(path))
    .filter((path) => lstatSync(join(repo, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(repo, path), "latin1")]));
}

/** Fails the test unless the checkout, index, stash and other branches are then as they are now. */
export function keepsUntouched(repo: string): string {
  const before = stateOf(repo);
  onTestFinished(() => expect(stateOf(repo)).toEqual(before));
  return repo;
}

/** A repository with one commit on `main`, which has to stay as `prepare` leaves it. */
export function repository(files: Record<string, string | Uint8Array | object>, prepare?: (repo: string) => void) {
  const repo = folder(files);
  git(repo, "init", "-qb", "main");
  commitAll(repo, "Begin");
  prepare?.(repo);
  return keepsUntouched(repo);
}
