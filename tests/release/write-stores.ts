// Writes the state of today's release into stores/VERSION, whose team is there already: npx jiti tests/release/write-stores.ts

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { packageVersion } from "../../src/core/modules/installation.ts";
import { loadTeam } from "../../src/team/load.ts";
import { rateRun } from "../../src/team/runs/runs.ts";
import { postgresBin, startPostgres } from "../support/services.ts";

const { testTeam }: typeof import("../../src/testing.ts") = await import("a2a-team/testing" as string);
const dir = join("tests/release/stores", packageVersion());
const attached = (name: string, text: string) => [{ name, mediaType: "text/plain", bytes: Buffer.from(text) }];

async function play(kind: string, store: string): Promise<string> {
  const [file, stateDir] = [join(dir, "team.yaml"), mkdtempSync(join(tmpdir(), "a2a-team-"))];
  const env = { STORE: store, A2A_TEAM_SECRET: "fixture-".repeat(4) };
  const team = await testTeam(file, {}, { stateDir, env });
  const deal = attached("deal.txt", "The merger closes in May.");
  const runs = {
    cited: await team.ask("연차 휴가는 며칠인가?", { to: "handbook" }),
    indexed: await team.ask({ text: "Index this", files: deal }, { to: "handbook" }),
    reviewed: await team.ask("Write one", { to: "writer" }),
    declined: await team.ask("decline"),
    approval: await team.ask("refund"),
    graph: await team.ask("hello", { to: "graph" }),
    event: await team.ask({ text: "Wait", files: attached("lease.txt", "lease") }, { to: "keeper" }),
  };
  await team.stop();
  const loaded = { ...(await loadTeam(file, { environment: env })), stateDir };
  await rateRun(loaded, runs.cited.run, { rating: "down", note: "Which year?" }, undefined);
  writeFileSync(join(dir, `${kind}.json`), `${JSON.stringify(runs, null, 2)}\n`);
  return stateDir;
}

const state = await play("sqlite", "");
rmSync(join(dir, "sqlite"), { recursive: true, force: true });
for (const path of readdirSync(state, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".db"))) {
  const copy = join(dir, "sqlite", path);
  mkdirSync(dirname(copy), { recursive: true });
  new DatabaseSync(join(state, path)).prepare("VACUUM INTO ?").run(copy);
}

const postgres = await startPostgres();
await play("postgres", postgres.url);
const dump = execFileSync(join(postgresBin!, "pg_dump"), ["--inserts", "--no-owner", postgres.url], {
  encoding: "utf8",
});
// Comments, settings and psql's own commands differ between versions of Postgres.
writeFileSync(
  join(dir, "postgres.sql"),
  dump.replace(/^(--|SET \w+ = |SELECT pg_catalog\.set_config|\\).*\n|^\n/gm, ""),
);
await postgres.close();
