import { readFile, realpath, stat } from "node:fs/promises";
import { resolve, sep } from "node:path";
import { privateFileTest } from "../../config/private-files.ts";
import type { TeamFile } from "../../config/team-file.ts";
import type { Source } from "../../core/agent/content.ts";

/** A source is an agent's claim, so it opens nothing but a PDF inside a documents folder that the run used. */
export async function citedPdf(
  team: TeamFile,
  { file }: Source,
  agents: readonly string[],
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  for (const name of agents) {
    const agent = team.agents.get(name);
    if (!file || agent?.role !== "docs" || !("folder" in agent) || typeof agent.folder !== "string") continue;
    try {
      const folder = await realpath(resolve(team.dir, agent.folder));
      const path = await realpath(resolve(folder, file));
      if (privateFileTest(team)(path, await stat(path))) continue;
      if (path.startsWith(folder + sep) && /\.pdf$/i.test(path)) return await readFile(path);
    } catch {
      // The file may be in another agent's folder, or have been an attachment.
    }
  }
  return undefined;
}
