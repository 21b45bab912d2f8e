/** An approval that a group gives. It is one of the task's questions, though never put to the task's owner. */

import type { Json } from "../json.ts";

/** Ids of the owner's questions are hexadecimal, and a peer's is replaced by such a one, so none starts like this. */
export const GROUP_QUESTION = "apr_";

export function isForGroup(questionId: string): boolean {
  return questionId.startsWith(GROUP_QUESTION);
}

/** All that an approver sees. */
export type Approval = {
  id: string;
  /** The run at the root, however deep the agent that asks. */
  run: string;
  agent: string;
  action: string;
  details: Json;
  /** Whose request it is. */
  person: string;
  by: string;
  /** When it times out, in ISO 8601. */
  until: string | null;
};

export type Decision = { id: string; run: string; action: string; approved: boolean };

export interface Approver {
  person: string;
  groups: readonly string[];
  /** One human may have several names, each through another client. */
  isAlso(person: string): boolean;
}

/** What the team file says of who approves at one agent. */
export interface ApprovalRules {
  /** The groups that its rules name for an action that goes by any of these names. */
  groupsFor(names: readonly string[]): string[];
  /** Throws `group_unknown` unless someone can be a member. */
  requireGroup(group: unknown): void;
}
