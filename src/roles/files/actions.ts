/** The role's file operations, as rules see them. One that has a path also goes by its name with that path. */

import type { ActionKind } from "../../core/policy/action.ts";

export const LIST: ActionKind = { name: "list", risk: "read", routine: true };
export const SEARCH: ActionKind = { name: "search", risk: "read", routine: true };
export const READ: ActionKind = { name: "read", risk: "read", routine: true };
export const UPLOAD: ActionKind = { name: "upload", risk: "reversible" };
export const OVERWRITE: ActionKind = { name: "overwrite", aliases: ["upload"], risk: "irreversible" };
