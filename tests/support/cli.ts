import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
  readonly json: any;
}

export interface Started {
  child: ChildProcess;
  /** Grows while the command runs. */
  output: { stdout: string; stderr: string };
  finished: Promise<Finished>;
}

/** Starts the built command in `dir`, by way of `wrapper` if there is one, and kills it if it outlives the test. */
export function start(dir: string, args: string[], env: Record<string, string> = {}, wrapper: string[] = []): Started {
  const [program = "", ...rest] = [...wrapper, process.execPath, CLI, ...args];
  const child = spawn(program, rest, {
    cwd: dir,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      output[name] += chunk;
    });
  }
  const finished = once(child, "close").then(([code]) => ({
    code,
    ...output,
    get json() {
      return JSON.parse(output.stdout);
    },
  }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await finished;
  });
  return { child, output, finished };
}

export function cli(dir: string, args: string[], env: Record<string, string> = {}): Promise<Finished> {
  return start(dir, args, env).finished;
}

/** Starts `up` or `serve`, and waits until it listens. */
export async function running(dir: string, args: string[], env: Record<string, string> = {}): Promise<Started> {
  const started = start(dir, args, env);
  await expect
    .poll(() => /is up|is listening/.test(started.output.stderr) || started.child.exitCode !== null)
    .toBe(true);
  expect(started.child.exitCode, started.output.stderr).toBeNull();
  return started;
}
