import type { ActionKind } from "../../core/policy/action.ts";

export const WEB_SEARCH: ActionKind = { name: "web_search", risk: "read", routine: true };
export const READ_PAGE: ActionKind = { name: "read_page", risk: "read", routine: true };
