import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type TestTeam, testTeam } from "../../src/testing.ts";
import { folder, rpc, teamFile } from "../support/teams.ts";

export const ALICE = "alice-token-of-some-length";
export const BOB = "bob-token-of-some-length";
export const LEAVE = "How many days of annual leave do I get?";

const numbers = { type: "array", items: { type: "number" } };
const SKILLS = [
  { id: "help", description: "Answers from the handbook" },
  {
    id: "add.prices",
    input: { type: "object", properties: { prices: numbers }, required: ["prices"] },
    output: { type: "object", properties: { total: { type: "number" } }, required: ["total"] },
  },
];

export interface Office {
  dir: string;
  /** What the desk has paid for, in order. */
  paid(): string[];
  /** Lets the request `pay WHAT` finish. */
  confirm(what: string): void;
}

/** A team file in which `desk.mjs` stands before a handbook, and before files whose `hr` folder only Alice may read. */
export function office(settings: object = {}, desk: object = {}): Office {
  const clients = { alice: { token: ALICE, groups: ["hr"] }, bob: { token: BOB } };
  const isLocal = "clients" in settings;
  const agents = {
    desk: {
      ...{
        run: join(import.meta.dirname, "desk.mjs"),
        calls: ["handbook", "files"],
        env: ["LEDGER"],
        plain: ["LEDGER"],
      },
      ...{ skills: SKILLS, events_from: isLocal ? undefined : ["alice"], ...desk },
    },
    handbook: { role: "docs", folder: "./docs" },
    files: { role: "files", folder: "./files", readers: isLocal ? undefined : { "hr/**": ["hr"] } },
  };
  const dir = folder({
    "team.yaml": teamFile(agents, { clients, ...settings }),
    "docs/leave.md": "# Leave\n\nEmployees get 18 days of annual leave.\n",
    "files/hr/bonus.md": "# Bonus\n\nThe director's bonus is 7300 dollars.\n",
    ledger: "",
  });
  const ledger = join(dir, "ledger");
  writeFileSync(join(dir, ".env"), `LEDGER=${ledger}\n`);
  return {
    dir,
    paid: () => readFileSync(ledger, "utf8").split("\n").filter(Boolean),
    confirm: (what) => writeFileSync(`${ledger}.${what}`, ""),
  };
}

export async function start({ dir }: Office, stateDir?: string): Promise<TestTeam> {
  const team = await testTeam(join(dir, "team.yaml"), {}, stateDir ? { stateDir } : {});
  onTestFinished(() => team.stop());
  return team;
}

export async function openOffice(
  ...args: Parameters<typeof office>
): Promise<Office & { url: string; team: TestTeam }> {
  const files = office(...args);
  const team = await start(files);
  return { ...files, team, url: team.url() };
}

/** The states of Alice's runs, as A2A lists them. */
export async function states(url: string): Promise<string[]> {
  const { result } = await rpc(url, "ListTasks", {}, { authorization: `Bearer ${ALICE}` });
  return result.tasks.map(({ status }: any) => status.state.replace("TASK_STATE_", "").toLowerCase()).sort();
}
