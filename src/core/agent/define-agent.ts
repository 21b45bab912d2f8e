import { type ErrorInfo, TeamError } from "../errors.ts";
import type { Json } from "../json.ts";
import type { ActionKind } from "../policy/action.ts";
import { type Problem, suggest } from "../schema/problem.ts";
import type { InputOf, OutputOf, Schema, WithData } from "../schema/schema.ts";
import type { Skill, Task } from "./agent.ts";
import type { Content, Reply, TaskFile } from "./content.ts";
import type { AgentContext, Placement } from "./context.ts";

/** What `check` found on this machine. */
export interface Probe {
  subject: string;
  ok: boolean;
  /** What was found, or what to do. */
  detail: string;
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

/** Who looks at the console. */
export interface Viewer {
  groups: readonly string[];
  isAdmin: boolean;
}

export interface ListedDocument {
  name: string;
  size: number;
  /** In milliseconds since 1970. */
  modifiedAt: number;
  state: "indexed" | "pending" | "unreadable";
  /** Why it, or a part of it, cannot be asked about. Only an admin is told. */
  problem?: string | undefined;
  /** A reader needs one group of each list. With no list, it is everyone's. */
  readers?: string[][];
}

export interface AddOptions {
  /** It is to take the place of a different file of its name. */
  replace?: boolean;
  /** Further files follow, so indexing can wait. */
  more?: boolean;
}

/** The documents that an agent answers its clients from. */
export interface Documents {
  /** Brings the index up to date. */
  index(onProgress: (progress: IndexProgress) => void): Promise<IndexReport>;
  /** Takes a file that is uploaded in the console, by an admin who is in these groups. */
  add(file: TaskFile & { bytes: Uint8Array }, groups: readonly string[], options?: AddOptions): Promise<void>;
  /** What a person who is in these groups may read, in the order in which the console is to list it. */
  list?(groups: readonly string[]): Promise<ListedDocument[]>;
  /** For an admin who is in these groups. */
  remove?(name: string, groups: readonly string[]): Promise<void>;
  /** The file that a source names, for the console to show to a person who is in these groups. */
  read(name: string, groups: readonly string[]): Promise<Uint8Array | undefined>;
}

/** What `erase` is about to remove at this agent. */
export interface Erased {
  person: string;
  /** All that is the person's goes, and not only some of their runs. */
  isWhole: boolean;
  /** As `task.id` gave them. */
  tasks: readonly string[];
  /** The `task.conversation` of each. Where only some runs go, its earlier turns stay. */
  conversations: readonly string[];
}

/** What an agent's own code keeps of that. */
export interface Erasable {
  /** For the list of what would go. */
  names: string[];
  /** Removes it for good. It is called again if it throws or is cut off. */
  erase(): Promise<void>;
}

/** A pure function of what a task has passed to `task.note`, and of the error that ended it, if one has. */
export type SoFar = (
  notes: readonly { kind: string; data: Json }[],
  error: ErrorInfo | undefined,
) => Omit<Content, "files"> | undefined;

type Skills = (Pick<Skill, "id"> & Partial<Skill>)[];

type Returned<Output> = [Output] extends [Schema]
  ? Omit<Partial<Reply>, "data"> & { data: InputOf<Output> }
  : // biome-ignore lint/suspicious/noConfusingVoidType: an agent that only streams returns nothing
    string | Partial<Reply> | void;

type TaskWith<Input> = [Input] extends [Schema]
  ? Omit<Task, "input"> & { input: WithData<Task["input"], Input> }
  : Task;

interface Definition<Options, Input, Output, Resources> {
  /** For its card, unless the team file has one. */
  description?: string;
  /** For its card, unless the team file has them. A function is given the team file's `description`. */
  skills?: Skills | ((description: string | undefined) => Skills | undefined);
  /** The schema of the team file's `with`. */
  options?: Options;
  /** Mistakes in the options that their schema cannot see, such as a missing file. */
  validate?(options: OutputOf<Options>, placement: Placement): Problem[];
  /** The environment variables that these options make it read. */
  variables?(options: OutputOf<Options>): readonly string[];
  /** The schema of `task.input.data`. A request that misses it is refused before a task is made. */
  input?: Input;
  /** The schema of the reply's `data`. */
  output?: Output;
  /** Raise it when the agent's steps change. Unfinished tasks of another revision then end with `agent_changed`. */
  revision?: number;
  /** Runs once in each of the agent's processes. What it gives goes to `run`, `status`, `documents` and `close`. */
  open?(options: OutputOf<Options>, context: AgentContext): Resources | Promise<Resources>;
  close?(resources: Resources): unknown;
  /** What `check` says of it. It needs no `open`, so it can say why that would fail. */
  probe?(options: OutputOf<Options>, context: AgentContext): Probe[] | Promise<Probe[]>;
  /** Its tools and other actions, for `check` to show what the policy would decide for each. It needs no `open`. */
  actions?(options: OutputOf<Options>, context: AgentContext): readonly ActionKind[] | Promise<readonly ActionKind[]>;
  /** What the console shows of it. Every client may look. */
  status?(resources: Resources, viewer: Viewer): Json | Promise<Json>;
  documents?(resources: Resources): Documents;
  /** Finds what it keeps outside its tasks, for `a2a-team erase`. It changes nothing itself. */
  erasable?(resources: Resources, erased: Erased): Erasable | Promise<Erasable>;
  /** The result of a task that has given none: while it works or waits, and after a failure, a limit or a cancel. */
  soFar?: SoFar;
  run(task: TaskWith<Input>, options: OutputOf<Options>, resources: Resources): Promise<Returned<Output>>;
  /** For an effect that has to wait for review. It is given the reply once that has passed, or at once with no `review`. */
  deliver?(task: Task, reply: Reply, resources: Resources): Promise<void>;
}

/** A module is not type-checked when it is loaded, and a misspelt `revision` or `input` would silently guard nothing. */
const KEYS = Object.keys({
  ...{ description: 0, skills: 0, options: 0, validate: 0, variables: 0, input: 0, output: 0, revision: 0 },
  ...{ open: 0, close: 0, probe: 0, actions: 0, status: 0, documents: 0, erasable: 0, soFar: 0, run: 0, deliver: 0 },
} satisfies Record<keyof Definition<never, never, never, never>, 0>);

// A user's agent may load a second copy of this package.
const BRAND: unique symbol = Symbol.for("a2a-team.agent");

export type AgentDefinition = Definition<Schema | undefined, Schema | undefined, Schema | undefined, unknown> & {
  readonly [BRAND]: true;
};

/** An agent with typed options, input and output, and with resources. A bare function is an agent too. */
export function defineAgent<
  Options extends Schema | undefined = undefined,
  Input extends Schema | undefined = undefined,
  Output extends Schema | undefined = undefined,
  Resources = undefined,
>(definition: Definition<Options, Input, Output, Resources>): AgentDefinition {
  const stray = Object.keys(definition).find((key) => !KEYS.includes(key));
  if (stray) throw new TeamError("agent_invalid", `defineAgent has no "${stray}". ${suggest(stray, KEYS)}`);
  return { ...definition, [BRAND]: true } as unknown as AgentDefinition;
}

export function isAgentDefinition(value: unknown): value is AgentDefinition {
  return typeof value === "object" && value !== null && BRAND in value;
}
