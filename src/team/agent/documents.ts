import type { Slice } from "../../config/slice.ts";
import type { TeamFile } from "../../config/team-file.ts";
import type { Documents, IndexProgress, IndexReport, Probe } from "../../core/agent/define-agent.ts";
import { jsonLogger, type Logger, redactor } from "../../core/redaction/logger.ts";
import { requireAgent, roleOf } from "../load.ts";
import { configuredAddresses, sliceOf } from "../slices.ts";
import { contextOf, dataDirOf } from "./agent-context.ts";
import { logWriter } from "./agent-log.ts";
import { openAgent } from "./open-agent.ts";

function loggerOf(slice: Slice): Logger {
  return jsonLogger(slice.name, redactor(slice.secrets), logWriter(dataDirOf(slice), false));
}

export async function withDocuments<T>(
  team: TeamFile,
  name: string,
  use: (documents: Documents) => Promise<T>,
): Promise<T | undefined> {
  const agent = requireAgent(team, name);
  const role = roleOf(agent);
  if (!role?.documents || agent.elsewhere) return undefined;
  const slice = sliceOf(team, name, configuredAddresses(team));
  const { documents, close } = await openAgent(role, slice, loggerOf(slice));
  try {
    return documents && (await use(documents));
  } finally {
    await close();
  }
}

/** Brings each agent's documents up to date, in this process. */
export async function updateIndexes(
  team: TeamFile,
  onProgress: (agent: string, progress: IndexProgress) => void,
): Promise<Map<string, IndexReport>> {
  const reports = new Map<string, IndexReport>();
  for (const name of team.agents.keys()) {
    const report = await withDocuments(team, name, ({ index }) => index((progress) => onProgress(name, progress)));
    if (report) reports.set(name, report);
  }
  return reports;
}

/** What an agent's role needs of this machine. */
export async function probeRole(slice: Slice): Promise<Probe[]> {
  const { settings } = slice;
  return (!settings.elsewhere && (await roleOf(settings)?.probe?.(settings, contextOf(slice, loggerOf(slice))))) || [];
}
