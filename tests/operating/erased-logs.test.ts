import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eraseFromLogs } from "../../src/team/erasure/logs.ts";
import { folder } from "../support/teams.ts";

const MINUTE_MS = 60_000;
const dated = (minute: number, message: string, task?: string) =>
  JSON.stringify({ time: new Date(minute * MINUTE_MS).toISOString(), level: "warn", agent: "desk", message, task });

test("what was logged between a person's runs stays, and what may be of them goes", async () => {
  const [early, late, others] = [crypto.randomUUID(), crypto.randomUUID(), crypto.randomUUID()];
  const lines = [
    dated(1, "stays: before"),
    "goes: printed around the early run",
    dated(11, "goes: during the early run"),
    dated(11, "stays: another's task", others),
    dated(20, "stays: between"),
    "stays: printed between",
    dated(21, "goes: names the early run", early),
    dated(40, "stays: after"),
    "goes: printed around the late run",
  ];
  const stateDir = folder({ "agents/desk/agent.log": lines.join("\n") });
  const row = (id: string, minute: number): any => ({
    id,
    createdAt: minute * MINUTE_MS,
    updatedAt: (minute + 2) * MINUTE_MS,
  });
  await eraseFromLogs({ stateDir, name: "desk" }, [row(late, 50), row(early, 10)]);
  const left = readFileSync(join(stateDir, "agents/desk/agent.log"), "utf8").split("\n");
  expect(left.filter((line) => line.trim())).toEqual(lines.filter((line) => line.includes("stays")));
});
