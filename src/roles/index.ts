import type { AgentDefinition } from "../core/agent/define-agent.ts";
import { assistant } from "./assistant/role.ts";
import { autopilot } from "./autopilot/role.ts";
import { developer } from "./developer/role.ts";
import { docs } from "./docs/role.ts";
import { files } from "./files/role.ts";
import { orchestrator } from "./orchestrator/role.ts";
import { report } from "./report/role.ts";
import { reviewer } from "./reviewer/role.ts";
import { web } from "./web/role.ts";

/** Every command loads these, so each imports its code only inside `open` and `probe`. */
export const ROLES: Record<string, AgentDefinition> = {
  orchestrator,
  autopilot,
  assistant,
  reviewer,
  developer,
  docs,
  web,
  files,
  report,
};

/** A team file that gives an agent one of these roles lets it sign a verdict on whatever it is sent. */
export const REVIEWING_ROLES: readonly string[] = ["reviewer"];

/** A run of these roles is many requests long, so it has these limits where the team file sets none. */
export const ROLE_LIMITS: Record<string, { model_calls: number; time: number }> = {
  autopilot: { model_calls: 2000, time: 12 * 3_600_000 },
};
