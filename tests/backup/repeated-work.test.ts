import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { type Agent, defineTool, type Step, TeamError } from "../../src/index.ts";
import { backUp } from "../../src/team/backup/backup.ts";
import { restoreFrom } from "../../src/team/backup/restore.ts";
import { loadTeam } from "../../src/team/load.ts";
import { claimState } from "../../src/team/state/claim-state.ts";
import { type TestTeam, testTeam } from "../../src/testing.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, retry, rpc, teamFile, userMessage } from "../support/teams.ts";

const SECRET = `whsec_${Buffer.from("the key of the shop's webhook").toString("base64")}`;

/** Gives the keys that the bank is sent after a backup: by the original, and by a copy that is restored from it. */
async function bothTimes<Before>(
  code: (pay: (step: Pick<Step, "idempotencyKey">) => Promise<string>) => { desk: Agent; payer?: Agent },
  before: (team: TestTeam) => Promise<Before>,
  after: (team: TestTeam, before: Before) => Promise<unknown>,
  settings: object = {},
): Promise<[string[], string[]]> {
  const keys: string[] = [];
  const pay = async ({ idempotencyKey }: Pick<Step, "idempotencyKey">) => `payment ${keys.push(idempotencyKey)}`;
  const bank: Agent = (task) => task.step("pay", pay);
  const agents = { payer: (task) => task.call("bank", "pay"), bank, ...code(pay) } satisfies Record<string, Agent>;
  const run = "./unused.mjs";
  const entries = { desk: { run, calls: ["payer"] }, payer: { run, calls: ["bank"] }, bank: { run } };
  const place = () => loadTeam(join(folder({ "team.yaml": teamFile(entries, settings), [run]: "" }), "team.yaml"));
  async function start({ path, stateDir }: { path: string; stateDir: string }) {
    const team = await testTeam(path, agents, { stateDir });
    onTestFinished(team.stop);
    return team;
  }

  const original = await claimState(await place(), () => {});
  const first = await start(original);
  const begun = await before(first);
  const archive = join(folder(), "team.tar.gz");
  await backUp(original, archive);
  await after(first, begun).finally(first.stop);
  const sent = keys.splice(0);

  const copy = await place();
  await restoreFrom(copy, archive);
  await after(await start(copy), begun);
  return [sent, keys];
}

function expectSameKeys([original, restored]: [string[], string[]], count: number): void {
  expect(new Set(original).size).toBe(count);
  expect(restored.toSorted()).toEqual(original.toSorted());
}

const ask = async (team: TestTeam) => (await team.ask("pay")).run;
const answer = (team: TestTeam, run: string) => team.ask("yes", { continue: run });

test("an agent that was first called after the backup has the same keys, two hops down", async () => {
  const desk: Agent = async (task) => {
    await task.ask("Now?");
    await task.call("payer", "the rent");
    return task.call("payer", "the rent");
  };
  expectSameKeys(await bothTimes(() => ({ desk }), ask, answer), 2);
});

test("so has one that only a retry got to", async () => {
  const desk: Agent = async (task) => {
    if (task.origin === task.id) throw new TeamError("closed", "The office is closed.");
    return task.call("payer", "the rent");
  };
  const again = async (team: TestTeam, run: string) =>
    expect(await retry(team, run)).toMatchObject({ text: "payment 1" });
  expectSameKeys(await bothTimes(() => ({ desk }), ask, again), 1);
});

test("a tool has the same keys, though the model gives its calls new ids", async () => {
  const toolCalls = [100, 100, 200].map((won) => ({ name: "pay", input: { won } }));
  const { model } = await modelServer(({ messages }) => (messages.at(-1).role === "tool" ? "Paid." : { toolCalls }));
  const code = (pay: (step: Step) => Promise<string>) => {
    const input = z.object({ won: z.number() });
    const tools = [defineTool({ name: "pay", description: "Pays", input, run: (_, step) => pay(step) })];
    const desk: Agent = async (task) => {
      await task.ask("Now?");
      return task.generate({ text: "Pay the bills.", tools });
    };
    return { desk };
  };
  expectSameKeys(await bothTimes(code, ask, answer, { model }), 3);
});

test("a trigger's run has the same keys for the same occasion", async () => {
  const triggers = { order: { webhook: { signature: "standard", secret: SECRET }, as: "shop" } };
  const settings = { clients: { shop: { token: "token-of-the-shop" } }, triggers };
  async function deliver(team: TestTeam) {
    for (const id of ["order-1", "order-2"]) {
      const now = new Date();
      const headers = {
        "webhook-id": id,
        "webhook-timestamp": `${Math.floor(+now / 1000)}`,
        "webhook-signature": new Webhook(SECRET).sign(id, now, "{}"),
      };
      await fetch(`${team.url()}/hooks/order`, { method: "POST", body: "{}", headers });
    }
    await team.advance("1s");
  }
  const code = (pay: (step: Step) => Promise<string>) => ({ desk: ((task) => task.step("pay", pay)) as Agent });
  expectSameKeys(await bothTimes(code, async () => {}, deliver, settings), 2);
});

test("a new request has new keys, whatever its message id and whatever it says of a parent", async () => {
  const parent = { run: "run", call: "call", depth: 1, seed: "chosen" };
  const send = (team: TestTeam) =>
    rpc(team.url(), "SendMessage", {
      message: userMessage("pay", { messageId: "1", metadata: { "urn:a2a-team:v1": { parent } } }),
    });
  const code = (pay: (step: Step) => Promise<string>) => ({ desk: ((task) => task.step("pay", pay)) as Agent });
  expect(new Set((await bothTimes(code, async () => {}, send)).flat()).size).toBe(2);
});
