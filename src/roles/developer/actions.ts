import type { Sandbox } from "../../core/agent/sandbox.ts";
import type { ActionKind } from "../../core/policy/action.ts";

export const READ: ActionKind = { name: "read", risk: "read" };
export const EDIT: ActionKind = { name: "edit", risk: "reversible" };
export const WRITE: ActionKind = { name: "write", risk: "reversible" };

/** Only the sandbox keeps a command to the working copy. */
export function shellIn({ settings }: Sandbox): ActionKind {
  return { name: "shell", risk: settings.isolated ? "reversible" : "irreversible" };
}
