import { assistant } from "./assistant/role.ts";
import { docs } from "./docs/role.ts";
import { files } from "./files/role.ts";
import { orchestrator } from "./orchestrator/role.ts";
import { report } from "./report/role.ts";
import { reviewer } from "./reviewer/role.ts";
import type { Role } from "./role.ts";
import { web } from "./web/role.ts";

export const ROLES: Record<string, Role> = { orchestrator, assistant, reviewer, docs, web, files, report };
