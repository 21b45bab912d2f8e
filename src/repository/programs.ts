import { execFile } from "node:child_process";
import { hasCode, TeamError } from "../core/errors.ts";
import { ignore } from "../core/waiting.ts";

const TIMEOUT_MS = 600_000;
const MAX_OUTPUT_BYTES = 2 ** 28;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

export interface ProgramOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  cwd?: string;
  /** Exit codes that are an answer, beside 0. */
  accept?: number[];
}

/** Runs one of this machine's own programs, such as git or tar, and gives what it printed. */
export function program(name: string, args: string[], options: ProgramOptions = {}): Promise<Buffer> {
  return attempt(name, args, options, true);
}

function attempt(name: string, args: string[], options: ProgramOptions, mayRepeat: boolean): Promise<Buffer> {
  const { input, cwd, accept = [] } = options;
  const env = { PATH: process.env.PATH, LC_ALL: "C", ...options.env };
  const limits = { timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES, killSignal: "SIGKILL" } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(name, args, { cwd, env, encoding: "buffer", ...limits }, (error, stdout, stderr) => {
      if (!error || accept.some((code) => code === error.code)) return resolve(stdout);
      // Ctrl-C or a service manager signals every process. Whether the task then ends is for its agent to say.
      if (mayRepeat && STOP_SIGNALS.includes(error.signal ?? "")) return resolve(attempt(name, args, options, false));
      if (hasCode(error, "ENOENT")) {
        return reject(new TeamError("tool_missing", `${name} is not installed.`, { hint: `Install ${name}.` }));
      }
      if (hasCode(error, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER")) {
        const message = `The change or the list of files is larger than ${MAX_OUTPUT_BYTES / 2 ** 20} MB.`;
        return reject(new TeamError("repo_too_large", message, { hint: "List generated files in .gitignore." }));
      }
      const ending = error.signal ? `it was ended by ${error.signal}.` : `it ended with code ${error.code}.`;
      const cause = stderr.toString().trim().slice(0, 2000) || ending;
      const hint = error.signal
        ? "Retry the run. If it happens again, see whether the machine is short of memory."
        : "Check that the repository is whole (git fsck), and that the disk has room.";
      reject(new TeamError("repo_failed", `${name} failed: ${cause}`, { hint }));
    });
    child.stdin?.on("error", ignore).end(input);
  });
}
