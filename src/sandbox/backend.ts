import type { Limit, SandboxFolders, SandboxSettings } from "../core/agent/sandbox.ts";

/** All that a backend is told. */
export interface Confinement {
  settings: SandboxSettings;
  /** A private folder on this machine, whose `input` folder holds the job's files. */
  scratch: string;
  folders?: SandboxFolders | undefined;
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
  home: string;
  tmp: string;
  /** Given what the backend wrote to descriptor 5, measures the running command. */
  exceeded?(info: string): Limit | undefined;
}
