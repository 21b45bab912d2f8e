import type { ActionKind } from "../../core/policy/action.ts";

// All that they can change is the working copy.
export const SHELL: ActionKind = { name: "shell", risk: "reversible" };
export const READ: ActionKind = { name: "read", risk: "read" };
export const EDIT: ActionKind = { name: "edit", risk: "reversible" };
export const WRITE: ActionKind = { name: "write", risk: "reversible" };
