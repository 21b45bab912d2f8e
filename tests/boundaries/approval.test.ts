import { expect, test } from "vitest";
import type { Agent } from "../../src/index.ts";
import { folder, rpc, team, userMessage } from "../support/teams.ts";

test("an approval travels up through every hop, outlasts a restart and covers one action", async () => {
  const paid: number[] = [];
  const pay: Agent = async (task) => {
    for (const amount of [10, 9000]) {
      if (await task.approve("pay", { amount })) await task.step(`pay ${amount}`, async () => paid.push(amount));
    }
    return "settled";
  };
  const forwardTo = (peer: string) => ({ calls: [peer], code: (task: any) => task.call(peer, "yes, approved") });
  const stateDir = folder();
  const start = () => team({ lead: forwardTo("clerk"), clerk: forwardTo("pay"), pay }, {}, { stateDir });
  const first = await start();
  const asked = await first.ask("go");
  expect(asked.question).toMatchObject({ kind: "approval", text: "pay", details: { amount: 10 } });
  await first.stop();

  const { ask, url } = await start();
  const next = await ask("네", { continue: asked.run });
  expect([next.question?.details, paid]).toEqual([{ amount: 9000 }, [10]]);
  const metadata = { "urn:a2a-team:v1": { question: asked.question?.id } };
  const stale = await rpc(url(), "SendMessage", { message: userMessage("yes", { taskId: asked.run, metadata }) });
  expect(stale.error.message).toContain("is not open");
  expect([(await ask("yes, but only 5", { continue: asked.run })).text, paid]).toEqual(["settled", [10]]);
});

test("the approve list holds a module's steps and calls until the person says yes", async () => {
  const done: string[] = [];
  const code: Agent = async (task) => {
    for (const name of ["read", "delete old rows"]) await task.step(name, async () => done.push(name));
    return task.call("mailer", "Dear all");
  };
  const { ask } = await team({
    lead: { code, calls: ["mailer"], approve: ["delete *", "mailer"] },
    mailer: async () => void done.push("mail"),
  });
  const { run, question } = await ask("go");
  expect([question?.text, done]).toEqual(["delete old rows", ["read"]]);
  expect((await ask("yes", { continue: run })).question).toMatchObject({
    text: "call mailer",
    details: { text: "Dear all" },
  });
  expect([(await ask("no", { continue: run })).error?.code, done]).toEqual([
    "not_approved",
    ["read", "delete old rows"],
  ]);
});
