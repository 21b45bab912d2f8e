import type { SandboxSettings } from "../config/review-settings.ts";

export interface SandboxFile {
  /** Relative to the working folder, with forward slashes. */
  name: string;
  bytes: Uint8Array;
}

/** What a program needs from this machine in order to run in the sandbox. */
export interface Toolchain {
  executable: string;
  version: string;
  /** Made readable inside, at the same paths. */
  read: string[];
  env: Record<string, string>;
}

export interface Job {
  command: string[];
  /** Copied into the working folder. */
  files?: readonly SandboxFile[];
  /** Each is readable, and on the PATH. */
  toolchains?: readonly Toolchain[];
  /** Hands back the files that the command made or changed. */
  collect?: boolean;
  /** In place of the team's time limit. */
  timeMs?: number;
  signal?: AbortSignal;
}

export type Limit = "time" | "memory" | "processes" | "disk" | "output";

export interface JobResult {
  /** Null when the command was stopped. */
  exitCode: number | null;
  /** Standard output and standard error, in the order written. */
  output: string;
  /** The limit that stopped the command, with a sentence that says so. */
  stopped?: { limit: Limit; message: string };
  files: SandboxFile[];
}

/** All that a backend is told. */
export interface Confinement {
  settings: SandboxSettings;
  /** A private folder on this machine, whose `input` folder holds the job's files. */
  scratch: string;
  read: string[];
  /** Unreadable, even where they lie inside a readable folder. */
  hidden: string[];
}

export interface Launch {
  /** Takes the command to confine as further arguments. */
  prefix: string[];
  /** The paths as the confined command sees them. */
  input: string;
  work: string;
  tmp: string;
  /** Given what the backend wrote to descriptor 5, measures the running command. */
  exceeded?(info: string): Limit | undefined;
}
