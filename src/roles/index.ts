import { assistant } from "./assistant/role.ts";
import { docs } from "./docs/role.ts";
import { orchestrator } from "./orchestrator/role.ts";
import { reviewer } from "./reviewer/role.ts";
import type { Role } from "./role.ts";

export const ROLES: Record<string, Role> = { orchestrator, assistant, reviewer, docs };
