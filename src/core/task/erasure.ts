import type { TaskState } from "./wire.ts";

/** What is to go. Every agent is told the same, and finds its own part of it. */
export interface Erasure {
  id: string;
  person: string;
  /** Without these, all that is the person's goes. */
  runs?: string[] | undefined;
  /** When it was asked for. What the person starts afterwards stays. */
  at: number;
}

export interface ErasedRun {
  run: string;
  agent: string;
  title: string;
  state: TaskState;
}

/** One agent's part of an erasure. */
export interface Holdings {
  tasks: number;
  /** The distinct files of those tasks. */
  files: number;
  memory: number;
  events: number;
  /** What the agent's own code keeps, by name. */
  kept: string[];
}

/** What an agent says that it would erase. */
export interface Listing extends Holdings {
  /** The runs that began at this agent. */
  own: Omit<ErasedRun, "agent">[];
  /** Every run that has to go for these tasks to leave no copy, wherever it began. */
  runs: string[];
}

export interface ErasureReport {
  person: string;
  /** False for a list of what would go. */
  erased: boolean;
  runs: ErasedRun[];
  agents: ({ agent: string } & Holdings)[];
  warnings: string[];
}

export function isEmpty({ tasks, memory, events, kept }: Holdings): boolean {
  return tasks + memory + events + kept.length === 0;
}
