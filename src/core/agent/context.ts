import type { Logger } from "../redaction/logger.ts";
import type { Task } from "./agent.ts";
import type { Sandbox } from "./sandbox.ts";

/** What the team file says of an agent's place in its team. */
export interface Placement {
  name: string;
  /** The team file's folder, to which paths in options are relative. */
  dir: string;
  /** The agents under its `calls`: whether each has `review` or is a `url` outside the team, and the whole path of its `repo`. */
  calls: readonly { name: string; reviewed: boolean; outside: boolean; repo?: string }[];
  /** The agents of the team that `enabled_if` leaves out. */
  leftOut: readonly string[];
  /** The groups that can have members, or null where an issuer may name any. */
  groups: readonly string[] | null;
}

/** Fetches an address that someone else gave. A private network is refused, unless `allow_private` lists it. */
export type Download = (
  url: string,
  options: { signal: AbortSignal; timeoutMs?: number; maxBytes?: number },
) => Promise<{ bytes: Uint8Array; mediaType: string }>;

/** What `fs.stat` gives. It is spelt out, since a user's project may lack Node's types. */
export type FileStats = Record<"dev" | "ino" | "size" | "birthtimeMs" | "ctimeMs", number> & {
  isFile(): boolean;
};

/** Takes a path with no link in it. */
export type IsPrivate = (realPath: string, stats: FileStats) => boolean;

/** The team's own settings, keys and state, which no agent may hand out. */
export interface PrivateFiles {
  /** Those that the team file names, or that lie beside it. */
  paths: readonly string[];
  /** Make one for each listing, since an editor saves a file as a new one. */
  matcher(): IsPrivate;
  /** Throws if a file that is about to be saved is a team file or a private key. */
  refuse(name: string, bytes: Uint8Array): void;
}

/** What an agent may use beside its tasks. */
export interface AgentContext extends Placement {
  team: string;
  /** A folder of the agent's own inside the team's state. It may not exist yet. */
  dataDir: string;
  /** A folder that the team's agents share, for downloads such as a model's weights. */
  cacheDir: string;
  /** The address of the Postgres database that replicas share, if the team has one. */
  databaseUrl: string | undefined;
  /** How long the team keeps a finished task, and so how long to keep what came with one. */
  keepMs: number | undefined;
  /** False once the team has removed that task of this agent, by age or by count. */
  keepsTask(id: string): Promise<boolean>;
  env: Task["env"];
  /** The actions that its `approve` names, as they are written. */
  approve: readonly string[];
  /** Writes to the agent's log, with secrets hidden. */
  log: Logger;
  sandbox: Sandbox;
  download: Download;
  privateFiles: PrivateFiles;
}
