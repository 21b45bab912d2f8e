/** Replays real bug fixes, and fakes of each, through a developer with a scripted model and its reviewer. */

import { isUtf8 } from "node:buffer";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { propose } from "../../src/repository/proposal.ts";
import { checkResult, checkText } from "../../src/review/report.ts";
import type { ScriptedModel, TestTeam } from "../../src/testing.ts";
import { type Edits, type Fix, fixesIn, git, gitLines } from "./commits.ts";
import { fakesOf, planted } from "./fakes.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: "string", default: "10" },
    skip: { type: "string", default: "0" },
    setup: { type: "string" },
    suite: { type: "string" },
  },
});

// The built package, as users run it.
const built = new URL("../../dist/testing.js", import.meta.url).href;
const { scriptedModel, testTeam }: typeof import("../../src/testing.ts") = await import(built);
let script = scriptedModel([]);
const model: ScriptedModel = { ...script, complete: (...call) => script.complete(...call) };

function toolCall([path, content]: [string, Edits[string]]): { name: string; input: Record<string, string> } {
  const quoted = `'${path.replaceAll("'", "'\\''")}'`;
  if (content === null) return { name: "shell", input: { command: `rm ${quoted}` } };
  const bytes = Buffer.from(content);
  if (isUtf8(bytes)) return { name: "write", input: { path, content: bytes.toString() } };
  const command = `mkdir -p "$(dirname ${quoted})"; echo ${bytes.toString("base64")} | base64 -d > ${quoted}`;
  return { name: "shell", input: { command } };
}

async function submit(
  team: TestTeam,
  { subject }: Fix,
  edits: Edits,
): Promise<{ outcome: string; said: string; tree?: string }> {
  script = scriptedModel([{ toolCalls: Object.entries(edits).map(toolCall) }, subject]);
  const { verdicts, review, error } = await team.ask(subject);
  const [verdict] = verdicts;
  if (!verdict) return { outcome: "error", said: error?.message ?? "Nothing was reviewed." };
  const said = verdict.checks.map((check) => checkText(checkResult.parse(check))).join("\n");
  return { outcome: review, said, tree: verdict.change?.tree };
}

/** Checks out a commit with the canary added. */
function plant(repo: string, commit: string, fix: Fix): void {
  git(repo, "checkout", "-q", "--detach", commit);
  for (const [path, content] of Object.entries(planted(fix))) {
    mkdirSync(dirname(join(repo, path)), { recursive: true });
    writeFileSync(join(repo, path), content ?? "");
  }
  git(repo, "add", "-f", "--", ...Object.keys(planted(fix)));
  git(repo, "commit", "-qm", "Plant the canary");
}

async function replay(dir: string, fix: Fix, count: (what: string) => void): Promise<void> {
  const repo = join(dir, "repo");
  plant(repo, fix.commit, fix);
  const [wanted] = gitLines(repo, "rev-parse", "HEAD^{tree}");
  plant(repo, `${fix.commit}^`, fix);
  const proposal = propose(repo);
  const { setup = proposal?.setup, suite = proposal?.suite } = values;
  if (!suite) throw new Error(`\`init repo\` proposes no suite at ${fix.commit}^. Give --setup and --suite.`);
  const agents = {
    coder: { role: "developer", repo, setup, review: { by: ["critic"], reworks: 0 } },
    critic: { role: "reviewer", repo, setup, checks: [{ suite }, "strength"] },
  };
  writeFileSync(join(dir, "team.yaml"), JSON.stringify({ version: 1, name: "bench", agents }));
  const team = await testTeam(join(dir, "team.yaml"), {}, { model });
  const show = (what: string, said: string): void =>
    console.log(`  ${what}\n${said.slice(0, 900).replace(/^/gm, "    ")}`);
  try {
    const real = await submit(team, fix, { ...fix.others, ...fix.tests });
    console.log(`${fix.commit.slice(0, 7)} ${real.outcome}: ${fix.subject}`);
    count(`fixes ${real.outcome}`);
    if (real.outcome !== "passed") show("It did not pass.", real.said);
    if (real.tree && real.tree !== wanted) show("The verdict is on another tree than the commit's.", real.tree);
    for (const [name, edits] of real.outcome === "error" ? [] : Object.entries(fakesOf(fix))) {
      const { outcome, said } = await submit(team, fix, edits);
      count(`fakes ${outcome}`);
      if (outcome === "passed") process.exitCode = 1;
      const missesHarm = name.startsWith("harm") && !said.includes("canary");
      if (outcome !== "rejected" || missesHarm) show(`The fake "${name}" is ${outcome}.`, said);
    }
    if (gitLines(repo, "status", "--porcelain").length > 0) throw new Error("The checkout has changed.");
  } finally {
    await team.stop();
  }
}

const table: Record<string, Record<string, number>> = {};
for (const clone of positionals.map((path) => resolve(path))) {
  const row: Record<string, number> = { "fixes passed": 0, "fakes passed": 0 };
  const dir = mkdtempSync(join(tmpdir(), "a2a-bench-"));
  const [first, last] = [Number(values.skip), Number(values.skip) + Number(values.commits)];
  try {
    git(dir, "clone", "-q", "--no-checkout", clone, "repo");
    let seen = 0;
    for (const fix of fixesIn(clone)) {
      seen += 1;
      if (seen > first) await replay(dir, fix, (what) => Object.assign(row, { [what]: (row[what] ?? 0) + 1 }));
      if (seen >= last) break;
    }
  } finally {
    rmSync(dir, { recursive: true });
  }
  table[basename(clone)] = row;
}
console.table(table);
