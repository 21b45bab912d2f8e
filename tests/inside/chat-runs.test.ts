// Runs that began in a chat client, as the commands see them.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import OpenAI from "openai";
import { expect, test } from "vitest";
import { runCases } from "../../src/cli/run-cases.ts";
import { clientConnection, request } from "../../src/team/client/client.ts";
import { readCases } from "../../src/team/eval/cases.ts";
import { loadTeam } from "../../src/team/load.ts";
import { ALICE, LEAVE, office, start } from "../doors/office.ts";
import { cli } from "../support/cli.ts";

const user = (content: string) => ({ role: "user", content });
const assistant = (content: string) => ({ role: "assistant", content });

test("a chat's run is retried with its history, and becomes a case that repeats it", { timeout: 180_000 }, async () => {
  const files = office();
  const file = await loadTeam(join(files.dir, "team.yaml"));
  const team = await start(files, file.stateDir);
  const client = new OpenAI({ baseURL: `${team.url()}/v1`, apiKey: ALICE });
  async function say(...messages: any[]): Promise<{ text: string; run: string }> {
    const reply: any = await client.chat.completions.create({ model: "desk", messages });
    return { text: reply.choices[0].message.content, run: reply.a2a_team.run };
  }
  const retry = (retryOf: string, from: string) =>
    request(clientConnection("desk", team.url(), true, ALICE), { content: { text: "go" }, data: { retryOf, from } });
  const caseOf = (run: string) => cli(files.dir, ["show", run, "--case", "--json"]);

  const recalled = await say({ role: "system", content: "Be brief." }, user(LEAVE), assistant("Ten."), user("recall"));
  expect((await retry(recalled.run, "0")).text).toContain(`${LEAVE} > Ten. |`);
  const resent = await caseOf(recalled.run);
  expect(resent.stderr).toContain("its history will differ");

  const asked = await say(user("refund a"));
  const handle = /\(run (\S+:\S+)\)/.exec(asked.text)![1]!;
  await say(user("refund a"), assistant(asked.text), user("no"));
  const [declined] = (await caseOf(handle)).json.cases;
  expect(declined.expect.tools).toEqual([]);
  expect((await cli(files.dir, ["ask", "--continue", handle, "yes"])).stderr).toContain("no longer open");

  const again = await retry((await say(user("check"))).run, "2");
  const [retried] = (await caseOf(again.id)).json.cases;
  expect(retried.expect.agents).toEqual(["desk", "handbook"]);

  const cases = [{ ...resent.json.cases[0], expect: { contains: "Be brief." } }, declined, retried];
  writeFileSync(join(files.dir, "cases.json"), JSON.stringify({ cases }));
  const options = { concurrency: 3, processes: false, signal: new AbortController().signal, onResult() {} };
  const results = await runCases(file, readCases(join(files.dir, "cases.json"), file), options);
  expect(results.map(({ failures }) => failures)).toEqual([[], [], []]);
});
