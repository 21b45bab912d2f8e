import { expect, test } from "vitest";
import { cli, running } from "../support/cli.ts";
import { folder, freePorts, rpc, teamFile } from "../support/teams.ts";
import { serve } from "./http.ts";

const files = {
  "lead.mjs": "export default (task) => task.call('worker', 'hi');",
  "worker.mjs": "export default async () => 'hello';",
};
const solo = { solo: { run: "worker.mjs" } };
const STORE = "postgres://app@127.0.0.1:1/runs";

test.for([
  ["store", { store: STORE }, { store: "${DATABASE}" }],
  ["queue", { store: STORE, queue: "redis://127.0.0.1:1" }, { store: `${STORE}2`, queue: "redis://localhost:1/0" }],
] as const)("two files with one name and one %s are refused before they start", async ([key, own, other]) => {
  const dir = folder({
    ...files,
    ".env": "DATABASE=postgresql://other:word@localhost:1/runs?sslmode=disable\n",
    "team.yaml": teamFile(solo, own),
    "hr.yaml": teamFile(solo, other),
  });
  const commands = [["up"], ["serve", "solo"], ["ask", "hi"], ["check"], ["store", "copy"]];
  for (const { code, stdout, stderr } of await Promise.all(commands.map((command) => cli(dir, command)))) {
    expect(stdout + stderr).toMatch(new RegExp(`hr.yaml has this name and this ${key} too.*another name`));
    expect(code).not.toBe(0);
  }
});

test.for([{ name: "hr", store: STORE }, { store: `${STORE}2` }, {}])("a file beside it may have %j", async (other) => {
  const dir = folder({ ...files, "team.yaml": teamFile(solo, { store: STORE }), "hr.yaml": teamFile(solo, other) });
  expect((await cli(dir, ["serve", "solo"])).stderr).toContain("ECONNREFUSED");
});

test("with one name and one A2A_TEAM_SECRET, a team's token opens nothing in the other", async () => {
  const port = await freePorts();
  let authorization = "";
  const tap = await serve(({ headers }, response) => {
    authorization = headers.authorization ?? authorization;
    response.writeHead(404).end();
  });
  const agents = { lead: { run: "lead.mjs", calls: ["worker"] }, worker: { run: "worker.mjs", public_url: tap } };
  const secret = { ".env": `A2A_TEAM_SECRET=${"s".repeat(32)}\n` };
  const alone = { ...files, ...secret, "team.yaml": teamFile(agents, { port }) };
  const dir = folder({ ...alone, "hr.yaml": teamFile(agents, { port: port + 4 }) });
  await running(dir, ["up", "--single-process"]);
  await running(dir, ["up", "--single-process", "-f", "hr.yaml"]);
  await cli(dir, ["ask", "hi"]);
  const statusAt = async (at: number) =>
    (await rpc(`http://127.0.0.1:${at}`, "ListTasks", {}, { authorization })).status;
  expect([await statusAt(port + 2), await statusAt(port + 6)]).toEqual([200, 401]);
  const key = async (home: string) => (await cli(home, ["keys", "show"])).stdout;
  expect(await key(dir)).toBe(await key(folder(alone)));
});
