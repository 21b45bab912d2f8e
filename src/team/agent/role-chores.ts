import type { TeamFile } from "../../config/team-file.ts";
import type { TaskFile } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";
import { jsonLogger, redactor } from "../../core/redaction/logger.ts";
import { ROLES } from "../../roles/index.ts";
import type { IndexProgress, IndexReport, Probe, RoleContext } from "../../roles/role.ts";
import { configuredAddresses, sliceOf } from "../slices.ts";
import { dataDirOf, roleContext } from "./agent-code.ts";
import { logWriter } from "./agent-log.ts";

function contextOf(team: TeamFile, name: string): RoleContext {
  const slice = sliceOf(team, name, configuredAddresses(team));
  return roleContext(slice, jsonLogger(name, redactor(slice.secrets), logWriter(dataDirOf(slice), false)));
}

/** Brings each agent's documents up to date, in this process. */
export async function updateIndexes(
  team: TeamFile,
  onProgress: (agent: string, progress: IndexProgress) => void,
): Promise<Map<string, IndexReport>> {
  const reports = new Map<string, IndexReport>();
  for (const [name, agent] of team.agents) {
    const role = ROLES[agent.role ?? ""];
    if (!role?.indexes || agent.elsewhere) continue;
    const instance = await role.create(agent, contextOf(team, name));
    try {
      const report = await instance.index?.((progress) => onProgress(name, progress));
      if (report) reports.set(name, report);
    } finally {
      await instance.close?.();
    }
  }
  return reports;
}

/** Adds a file to an agent's documents, in this process. */
export async function uploadDocument(team: TeamFile, name: string, file: TaskFile): Promise<void> {
  const agent = team.agents.get(name);
  const role = ROLES[agent?.role ?? ""];
  const instance = agent && role?.indexes ? await role.create(agent, contextOf(team, name)) : undefined;
  try {
    if (instance?.upload) return await instance.upload(file);
  } finally {
    await instance?.close?.();
  }
  throw new TeamError("invalid_params", `${name} keeps no documents.`, { hint: "Name an agent whose role is docs." });
}

/** What an agent's role needs of this machine. */
export async function probeRole(team: TeamFile, name: string): Promise<Probe[]> {
  const agent = team.agents.get(name);
  return (agent && !agent.elsewhere && (await ROLES[agent.role ?? ""]?.probe?.(agent, contextOf(team, name)))) || [];
}
