import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { cli, running, type Started } from "../support/cli.ts";
import { folder, freePorts, rpc, teamFile, userMessage } from "../support/teams.ts";
import { list, states } from "./crew.ts";

const KILLS = Number(process.env.CASES ?? 3);

/** A step that a kill cuts runs again under the same key, so an item done twice shows as two keys. */
const WORKER = `
  import { appendFileSync } from "node:fs";
  import { setTimeout as sleep } from "node:timers/promises";
  import { TeamError } from "a2a-team";
  export default async (task) => {
    const title = task.input.text;
    await task.step("think", () => sleep(${KILLS * 15}));
    if (title === "hopeless" || (title === "flaky" && task.history.length === 0)) throw new TeamError("broken", "It broke.");
    const record = ({ idempotencyKey }) => appendFileSync(new URL("ledger", import.meta.url), title + "=" + idempotencyKey + "\\n");
    await task.act({ name: title, risk: title.startsWith("job") ? "reversible" : "irreversible" }, () => task.step("do", record));
    return "Done";
  };`;

const POLICY = `
rules:
  - { action: "deploy*", then: deny }
  - { action: flaky, then: allow }
  - { risk: reversible, then: allow }
default: ask`;

test("a backlog of 20 ends in the right states under random kills, and no finished item is repeated", async () => {
  const port = await freePorts();
  const agents = { pilot: { role: "autopilot", calls: ["worker"] }, worker: { run: "./worker.ts" } };
  const dir = folder({
    "worker.ts": WORKER,
    "policy.yaml": POLICY,
    "team.yaml": teamFile(agents, { port, policy: "./policy.yaml" }),
  });
  const special: Record<number, string> = { 2: "pay", 5: "deploy", 9: "flaky", 14: "hopeless" };
  const titles = Array.from({ length: 20 }, (_, index) => special[index] ?? `job ${index}`);
  const ledger = (): string[] =>
    existsSync(join(dir, "ledger")) ? readFileSync(join(dir, "ledger"), "utf8").trim().split("\n") : [];
  const served: Record<string, Started> = {};
  for (const name of Object.keys(agents)) served[name] = await running(dir, ["serve", name]);

  const url = `http://127.0.0.1:${port + 1}`;
  const { result } = await rpc(url, "SendMessage", {
    message: userMessage(list(...titles)),
    configuration: { returnImmediately: true },
  });

  for (let kill = 0; kill < KILLS; kill += 1) {
    await expect.poll(() => ledger().length, { interval: 5 }).toBeGreaterThan((kill * 15) / KILLS);
    await sleep(Math.random() * 60);
    const name = kill === 0 || (kill > 1 && Math.random() < 0.5) ? "pilot" : "worker";
    served[name]?.child.kill("SIGKILL");
    await served[name]?.finished;
    served[name] = await running(dir, ["serve", name]);
  }
  const stateOf = async () => (await rpc(url, "GetTask", { id: result.task.id })).result.status.state;
  await expect.poll(stateOf, { interval: 200, timeout: 60_000 }).toBe("TASK_STATE_INPUT_REQUIRED");
  const expected = (pay: string): string[] => {
    const ends: Record<string, string> = { pay, deploy: "failed 1", flaky: "done 2", hopeless: "failed 2" };
    return titles.map((title) => `${title}: ${ends[title] ?? "done 1"}`);
  };
  expect(states((await cli(dir, ["show", result.task.id, "--json"])).json)).toEqual(expected("blocked 1"));

  const morning = await cli(dir, ["ask", "--continue", result.task.id, "yes", "--json"]);
  expect(states(morning.json)).toEqual(expected("done 1"));
  // A typed list starts with a dash, as a flag does.
  const again = await cli(dir, ["ask", list("job 0", "[x] hopeless"), "--continue", result.task.id, "--json"]);
  expect(again.json.text).toMatch(/^19 of 20 /);
  const inOrder = [...titles.filter((title) => /^(job|flaky)/.test(title)), "pay"];
  expect([...new Set(ledger())].map((line) => line.split("=")[0])).toEqual(inOrder);
}, 120_000);
