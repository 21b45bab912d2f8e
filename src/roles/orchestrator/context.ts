import type { Peer, Task } from "../../core/agent/agent.ts";
import type { Content, Reply } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";
import type { ConsentFor } from "../peers/search-consent.ts";
import type { Settings } from "./options.ts";
import type { Phrases, Pleasantry } from "./phrases.ts";

/** What a message means in its conversation: a request that needs no history, and how it relates to earlier turns. */
export interface Reading {
  request: Content;
  /** The whole answer, where there is no work to do. */
  reply?: Reply;
  pleasantry?: Pleasantry | undefined;
  /** It goes on with earlier work, whose files it now carries. */
  revises?: boolean;
  /** Who did the work that it follows. */
  worker?: string | undefined;
  /** Who gets it, where that needs no plan. */
  agent?: string | undefined;
  /** The last answer, where the request is to do something with it. */
  earlier?: Result[];
  /** The files that it carries only because its conversation has seen them. They are never to be stored. */
  background?: string[];
  /** The `background` files that neither the message nor the model asked for. */
  unneeded?: string[];
  /** It seems to ask that an earlier attachment be stored, but does not name the file. */
  guessed?: boolean;
}

/** One request, with all that handling it takes. */
export interface RequestContext extends Reading {
  task: Task;
  settings: Settings;
  say: Phrases;
  requirements: string[];
  consentFor: ConsentFor;
}

export function cardOf({ task }: RequestContext, agent: string): Peer | undefined {
  return task.peers.find(({ name }) => name === agent);
}

/** What one agent delivered. */
export interface Result {
  agent: string;
  reply: Reply;
}

/** `agent` is set when a single agent did the work. */
export type Answer = Reply & { agent?: string | undefined };

export interface Failure {
  agent: string;
  error: TeamError;
}

/** A peer's failure, as a value. Anything else is a fault of this agent, and is thrown on. */
export function peerError(error: unknown): TeamError {
  if (error instanceof TeamError) return error;
  throw error;
}

/** Changes the error in place, since `retry` finds the failed call by that very object. */
export function withPartial(error: TeamError, partial: Answer): TeamError {
  return Object.assign(error, { partial });
}
