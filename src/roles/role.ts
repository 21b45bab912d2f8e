import type * as z from "zod";
import type { Problem } from "../config/problems.ts";
import type { Slice } from "../config/slice.ts";
import type { TeamFile } from "../config/team-file.ts";
import type { Agent, Skill } from "../core/agent/agent.ts";
import type { TaskFile } from "../core/agent/content.ts";
import type { Probe } from "../core/agent/define-agent.ts";
import type { Json } from "../core/json.ts";
import type { Logger } from "../core/redaction/logger.ts";

export interface RoleContext {
  slice: Slice;
  /** A folder of the agent's own, inside the team's state. */
  dataDir: string;
  logger: Logger;
}

export interface IndexProgress {
  done: number;
  total: number;
  file: string;
}

export interface IndexReport {
  files: number;
  changed: number;
  /** Each file that could not be read, with the cause. */
  warnings: string[];
}

export interface RoleInstance {
  agent: Agent;
  /** Brings the role's documents up to date. */
  index?(onProgress: (progress: IndexProgress) => void): Promise<IndexReport>;
  /** Adds a file to the role's documents. */
  upload?(file: TaskFile): Promise<void>;
  /** What `check` can learn only of the running agent. */
  probe?(): Promise<Probe[]>;
  status?(): Promise<Json>;
  close?(): Promise<void>;
}

export type { Probe };

/** A role is loaded by every command, so its module imports the role's code only inside `create` and `probe`. */
export interface Role<Keys extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  skills: Skill[];
  /** The role's own keys in the team file. */
  keys: Keys;
  /** Its instances have `index`, which `index`, `ask` and `up` run first. */
  indexes?: boolean;
  /** The variables that it reads from `slice.env`, beside those that the agent lists under `env`. */
  variables?(options: z.output<z.ZodObject<Keys>>): readonly string[];
  create(options: z.output<z.ZodObject<Keys>>, context: RoleContext): Promise<RoleInstance>;
  /** Faults that need the whole team to be seen. Their paths start inside the agent. */
  problems?(options: z.output<z.ZodObject<Keys>>, team: TeamFile, name: string): Problem[];
  probe?(options: z.output<z.ZodObject<Keys>>, context: RoleContext): Promise<Probe[]>;
}

export function defineRole<Keys extends z.ZodRawShape>(role: Role<Keys>): Role<Keys> {
  return role;
}
