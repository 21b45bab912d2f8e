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

export interface SandboxFolders {
  work: string;
  home: string;
}

export interface SandboxJob {
  command: string[];
  /** Copied into the working folder. */
  files?: readonly SandboxFile[];
  /** Folders of this machine that the command works in and has as its home, in place of empty ones. Its changes stay. */
  folders?: SandboxFolders;
  env?: Record<string, string>;
  /** Each is readable, and on the PATH. */
  toolchains?: readonly Toolchain[];
  /** Hands back the files that the command made or changed. */
  collect?: boolean;
  /** In place of the usual defaults. A limit that the team file states still holds. */
  defaults?: Partial<Record<Limit, number>>;
  /** In place of the team's time limit. */
  timeMs?: number;
  signal?: AbortSignal;
}

export type Limit = "time" | "memory" | "processes" | "disk" | "output";

export interface SandboxResult {
  /** Null when the command was stopped. */
  exitCode: number | null;
  /** Standard output and standard error, in the order written. */
  output: string;
  /** The limit that stopped the command, with a sentence that says so. */
  stopped?: { limit: Limit; message: string };
  files: SandboxFile[];
}

/** The team file's `sandbox`. `time` is in milliseconds, and sizes are in bytes. */
export interface SandboxSettings extends Record<Limit, number> {
  isolated: boolean;
  read: string[];
  /** The limits that are the team file's own, and not defaults. */
  stated: Limit[];
}

export interface Sandbox {
  readonly settings: SandboxSettings;
  /** Where a job's commands find these folders. */
  pathsOf(folders: SandboxFolders): SandboxFolders;
  /** Throws `sandbox_unavailable` when nothing could be run, and `files_invalid` for files that it cannot hold. */
  run(job: SandboxJob): Promise<SandboxResult>;
}
