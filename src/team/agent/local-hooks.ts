/** Runs an agent's hooks in a command's own process, with no agent started. */

import type { Slice } from "../../config/slice.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { type IndexProgress, type IndexReport, isAgentDefinition, type Probe } from "../../core/agent/define-agent.ts";
import { jsonLogger, type Logger, redactor } from "../../core/redaction/logger.ts";
import { roleOf, roleOptions } from "../load.ts";
import { inheritedVariables } from "../processes/child.ts";
import { configuredAddresses, sliceOf } from "../slices.ts";
import { contextOf, dataDirOf } from "./agent-context.ts";
import { logWriter } from "./agent-log.ts";
import { codeOf } from "./definition.ts";
import { openAgent } from "./open-agent.ts";

export function loggerOf(slice: Slice): Logger {
  return jsonLogger(slice.name, redactor(slice.secrets), logWriter(dataDirOf(slice), false));
}

/** A module must find only the variables that its agent's process will have. */
export async function withVariablesOf<T>({ env }: Slice, work: () => Promise<T>): Promise<T> {
  const own = process.env;
  process.env = { ...inheritedVariables(), ...env };
  try {
    return await work();
  } finally {
    process.env = own;
  }
}

async function indexOne(slice: Slice, onProgress: (progress: IndexProgress) => void): Promise<IndexReport | undefined> {
  const code = await codeOf(slice);
  if (!isAgentDefinition(code) || !code.documents) return undefined;
  const { documents, close } = await openAgent(code, slice, loggerOf(slice));
  return documents?.index(onProgress).finally(close);
}

/** Brings each agent's documents up to date. Only `modules` has it load the team's own code to look for some. */
export async function updateIndexes(
  team: TeamFile,
  { modules }: { modules: boolean },
  onProgress: (agent: string, progress: IndexProgress) => void,
): Promise<Map<string, IndexReport>> {
  const reports = new Map<string, IndexReport>();
  for (const [name, agent] of team.agents) {
    if (agent.elsewhere || !(agent.run ? modules : roleOf(agent)?.documents)) continue;
    const slice = sliceOf(team, name, configuredAddresses(team));
    const index = (): Promise<IndexReport | undefined> => indexOne(slice, (progress) => onProgress(name, progress));
    const report = await (agent.run ? withVariablesOf(slice, index) : index());
    if (report) reports.set(name, report);
  }
  return reports;
}

/** What an agent's role needs of this machine. A module's probe runs in the module's own process. */
export async function probeRole(slice: Slice): Promise<Probe[]> {
  const { settings } = slice;
  if (settings.elsewhere) return [];
  return (await roleOf(settings)?.probe?.(roleOptions(settings), contextOf(slice, loggerOf(slice)))) ?? [];
}
