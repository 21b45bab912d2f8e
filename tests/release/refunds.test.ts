import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { testTeam } from "../../src/testing.ts";
import { cli, running } from "../support/cli.ts";
import { folder, freePorts } from "../support/teams.ts";

const REQUEST = { text: "The lamp arrived broken", data: { order: "A-1" } };

async function initialised() {
  const dir = folder();
  await cli(dir, ["init", "refunds"]);
  const outbox = join(dir, "outbox");
  const sent = () =>
    readdirSync(outbox)
      .map((name) => readFileSync(join(outbox, name), "utf8").trim())
      .sort();
  return { dir, path: join(dir, "team.yaml"), sent };
}

test("the refund desk's three days pass in a test", async () => {
  const { path, sent } = await initialised();
  const team = await testTeam(path);
  onTestFinished(() => team.stop());
  expect((await team.ask(REQUEST, { as: "shop" })).text).toBe("You have no order A-1.");
  const { run } = await team.ask(REQUEST);
  const [approval] = await team.approvals({ as: "clerk" });
  expect(approval).toMatchObject({ run, person: "customer", details: { amount: 40 } });
  await team.approve(approval!.id, { as: "clerk" });
  await team.advance("71h");
  expect(sent()).toEqual(["Refund 40 for A-1"]);
  await team.advance("1h");
  expect(sent()).toEqual(["Refund 40 for A-1", "Reminder: A-1 is not paid yet"]);
  await team.emit("paid-A-1", { amount: 40 }, { as: "shop" });
  expect((await team.result(run)).text).toBe("40 has been paid back for A-1.");
  expect((await team.ask(REQUEST)).text).toBe("A-1 has been refunded already.");
});

test("its story runs over processes, with a kill -9 at each wait", { timeout: 300_000 }, async () => {
  const { dir, path, sent } = await initialised();
  const settings = readFileSync(path, "utf8").replace(/^port: .*/m, `port: ${await freePorts()}`);
  writeFileSync(path, settings.replace("3d }", "5s }"));
  const json = async (...args: string[]) => (await cli(dir, [...args, "--json"])).json;
  let up = await running(dir, ["up", "--single-process"]);
  async function crash(whileDown = () => {}) {
    up.child.kill("SIGKILL");
    await up.finished;
    whileDown();
    up = await running(dir, ["up", "--single-process"]);
  }

  const asked = await cli(dir, ["ask", REQUEST.text, "--data", JSON.stringify(REQUEST.data), "--json"]);
  expect([asked.code, asked.json.waiting.kind]).toEqual([3, "approval"]);
  const waiting = async () => (await json("show", asked.json.run)).waiting;
  await crash();

  const [{ id }] = await json("approvals", "--as", "clerk");
  expect((await cli(dir, ["approve", id, "--as", "clerk"])).code).toBe(0);
  // The first wait keeps its five seconds, and the one after the reminder is long.
  await expect.poll(waiting).toMatchObject({ kind: "event", name: "paid-A-1" });
  await crash(() => writeFileSync(path, settings));
  await expect.poll(async () => Date.parse((await waiting())?.until)).toBeGreaterThan(Date.now() + 86_400_000);
  const reminded = sent();
  expect(reminded.slice(0, 2)).toEqual(["Refund 40 for A-1", "Reminder: A-1 is not paid yet"]);
  await crash();

  expect((await cli(dir, ["emit", "paid-A-1", "--to", "desk", "--data", '{"amount":40}', "--as", "shop"])).code).toBe(
    0,
  );
  await expect.poll(() => json("show", asked.json.run)).toMatchObject({ text: "40 has been paid back for A-1." });
  expect(sent()).toEqual(reminded);
});
