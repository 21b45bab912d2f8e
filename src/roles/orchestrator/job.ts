import type { Task } from "../../core/agent/agent.ts";
import type { Content, Reply } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";
import type { SearchConsent } from "../search-consent.ts";
import type { Settings } from "./options.ts";
import type { Phrases } from "./phrases.ts";

/** One request, made to stand alone, with all that handling it takes. */
export interface Job {
  task: Task;
  settings: Settings;
  say: Phrases;
  request: Content;
  requirements: string[];
  /** The last answer, where the request is to do something with it. */
  earlier: Result[];
  /** The names of files that the request carries only because its conversation has seen them. */
  background: string[];
  searchConsent: SearchConsent;
}

/** What one agent delivered. */
export interface Result {
  agent: string;
  reply: Reply;
}

/** `agent` is the one whose work it is, if it is one's. */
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

/** The error stays the same object, by which `retry` knows the call to make again. */
export function keeping(error: TeamError, partial: Answer): TeamError {
  return Object.assign(error, { partial });
}

export function excerpt(text: string, chars: number): string {
  return text.length > chars ? `${text.slice(0, chars).replace(/\p{Cs}$/u, "")}…` : text;
}
