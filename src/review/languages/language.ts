import { readFile } from "node:fs/promises";
import type { Sandbox, SandboxFile, SandboxJob, SandboxResult } from "../../core/agent/sandbox.ts";
import { TeamError } from "../../core/errors.ts";
import { packagePath } from "../../core/modules/installation.ts";
import { clipped } from "../../core/tools/results.ts";
import type { Finding } from "../report.ts";
import type { TestRun } from "./test-run.ts";

/** Holds the runners and their reports. No file of the work may lie in it. */
export const TOOL_FOLDER = ".review";
/** A compiler runs none of the work's code, so it is not held to the time limit of code. */
const COMPILE_MS = 120_000;

/** The files under review, and the means to run things on them. */
export interface Workbench {
  files: readonly SandboxFile[];
  sandbox: Sandbox;
  /** The reviewer's `classpath`, as absolute paths. */
  classpath: readonly string[];
  signal?: AbortSignal;
}

export interface Outline {
  file: string;
  undocumented: { name: string; line: number }[];
  /** The source with functions that return nothing; absent when it has none outside its tests. */
  gutted?: string | null | undefined;
}

/** One language's tools on one workbench. Each throws a TeamError when it cannot be run. */
export interface Tools {
  syntax(): Promise<Finding[]>;
  lint(): Promise<Finding[]>;
  /** These are absent for a language that has no functions. */
  code?: {
    outline(): Promise<Outline[]>;
    testFiles(): Promise<string[]>;
    test(): Promise<TestRun>;
    /** Says how tests are written, to a worker who wrote none. */
    testAdvice: string;
  };
}

export interface Language {
  name: string;
  extension: RegExp;
  load(): Promise<(bench: Workbench, sources: readonly SandboxFile[]) => Tools>;
}

export function sourceText({ bytes }: SandboxFile): string {
  return new TextDecoder().decode(bytes);
}

export function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

export async function runner(name: string): Promise<SandboxFile> {
  return { name: `${TOOL_FOLDER}/${name}`, bytes: await readFile(packagePath("dist/review", name)) };
}

/** Runs a command among the workbench's files and those of the job. */
export function runOn({ sandbox, files, signal }: Workbench, job: SandboxJob): Promise<SandboxResult> {
  return sandbox.run({ ...job, files: [...files, ...(job.files ?? [])], signal });
}

export function toolFailed(tool: string, { stopped, output }: SandboxResult): TeamError {
  return new TeamError("tool_failed", `${tool} did not finish. ${stopped?.message ?? clipped(output.trim(), 600)}`, {
    hint: "Run `a2a-team check`, and raise the limits under `sandbox` if one was reached.",
  });
}

export async function compileOn(bench: Workbench, tool: string, job: SandboxJob): Promise<SandboxResult> {
  const result = await runOn(bench, { ...job, timeMs: Math.max(COMPILE_MS, bench.sandbox.settings.time) });
  if (result.stopped) throw toolFailed(tool, result);
  return result;
}

/** The text of a file that a runner wrote. */
export function written({ files }: SandboxResult, name: string): string | undefined {
  const file = files.find((made) => made.name === `${TOOL_FOLDER}/${name}`);
  return file && sourceText(file);
}

/** Inserts each piece at its offset in the original text. */
export function withInsertions(text: string, insertions: readonly (readonly [number, string])[]): string {
  const ordered = [...insertions].sort(([a], [b]) => a - b);
  const pieces = ordered.map(([offset, piece], index) => text.slice(ordered[index - 1]?.[0] ?? 0, offset) + piece);
  return pieces.join("") + text.slice(ordered.at(-1)?.[0] ?? 0);
}
