import type { TeamFile } from "../../config/team-file.ts";
import type { InsideServices } from "../../server/console/routes/inside.ts";

const CASE_FILE = "case.yaml";

export function insideServices(team: TeamFile): Pick<InsideServices, "modelCall" | "caseFile"> {
  return {
    async modelCall(run, id, person) {
      const { readInside } = await import("../runs/inside.ts");
      return (await readInside(team, { agent: run.data.agent ?? team.entry, row: run }, person, id)).calls[0];
    },
    async caseFile(run) {
      const [{ readRun }, { caseOf }] = await Promise.all([
        import("../runs/runs.ts"),
        import("../eval/case-of-run.ts"),
      ]);
      const { yaml, files } = await caseOf(team, await readRun(team, run), "files");
      const text = new TextEncoder().encode(yaml);
      if (files.length === 0) return { mediaType: "application/yaml", bytes: text };
      const { zipSync } = await import("fflate");
      const entries = Object.fromEntries(files.flatMap(({ path, bytes }) => (bytes ? [[path, bytes]] : [])));
      // Packing would hold up the console's other requests.
      const zip = zipSync({ ...entries, [CASE_FILE]: text }, { level: 0 });
      return { mediaType: "application/zip", bytes: new Uint8Array(zip) };
    },
  };
}
