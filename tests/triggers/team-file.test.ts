import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportSlice } from "../../src/team/export.ts";
import { loadTeam } from "../../src/team/load.ts";
import { shareOf } from "../../src/team/slices.ts";
import { cli, running } from "../support/cli.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";

const SECRET = `whsec_${Buffer.from("the key of the shop's webhook").toString("base64")}`;
const ECHO = "export default async (task) => task.input.text;";

function fileWith(trigger: string): string {
  const text = `version: 1
name: test
triggers:
  job: { ${trigger} }
clients:
  alice: { token: token-of-alice }
  people: { oidc: { issuer: "https://login.example.com", audience: team } }
agents:
  lead: { run: ./echo.mjs }
  desk: { run: ./echo.mjs }
  partner: { url: "https://example.com" }
  spare: { run: ./echo.mjs, enabled_if: SPARE }
`;
  return join(folder({ "team.yaml": text, "echo.mjs": ECHO }), "team.yaml");
}

test.for([
  ['as: alice, cron: "0 9 * *"', /cron: Expected five or six fields\. Write minute, hour/],
  ['as: alice, cron: "0 0 0 1 1 * 2030"', /cron: Expected five or six fields/],
  ['as: alice, cron: "61 9 * * *"', /cron: Invalid value for minute: 61\. Write minute, hour/],
  ['as: alice, cron: "0 9:30 * * *"', /cron: A cron line has no colon/],
  ['as: alice, cron: "0 9 30 FEB *"', /cron: This line never fires/],
  ['as: alice, cron: "@daily", timezone: Asia/Seol', /timezone: There is no time zone .* Did you mean "Asia\/Seoul"/],
  ['as: alice, cron: "@daily", timezone: new york', /Did you mean "America\/New_York"/],
  ['as: alice, cron: "@daily", timezone: BST', /timezone: .* Give an IANA name/],
  ['as: alice, cron: "@daily", to: dsk', /to: There is no agent "dsk"\. Did you mean "desk"/],
  ['as: alice, cron: "@daily", to: partner', /to: partner has no process here/],
  ['as: alise, cron: "@daily"', /as: There is no client "alise"\. Did you mean "alice"/],
  ['as: people, cron: "@daily"', /as: people stands for many persons/],
  ['cron: "@daily"', /as: Say with `as` which client owns its runs/],
  ["as: alice", /exactly one of cron and webhook/],
  ["as: alice, webhook: { signature: standard, secret: hunter2 }", /secret: A Standard Webhooks secret is whsec_/],
  ["as: alice, webhook: { signature: standard, secret: whsec_hunter2 }", /secret: Its key has under 16 bytes/],
  ['as: alice, webhook: { signature: github, secret: "hunter2\\n" }', /secret: The secret starts or ends with a space/],
  ['as: alice, webhook: { signature: github, secret: "${UNSET}" }', /secret: UNSET is not set/],
  ["as: alice, webhook: { signature: githb, secret: hunter2 }", /Did you mean "github"/],
  ["as: alice, webhook: { signature: github, secret: hunter2 }, data: 1", /data: A webhook's data is the body/],
] as const)("{ %s } is refused with its line", async ([trigger, expected]) => {
  const { message } = await loadTeam(fileWith(trigger), { environment: {} }).then(
    () => ({ message: "" }),
    (error) => error,
  );
  expect(message).toMatch(/^\S+team\.yaml:4:\d+: triggers\.job[^\n]+$/);
  expect(message).toMatch(expected);
  expect(message).not.toContain("hunter2");
});

test("a trigger is left out with its agent, and then needs no secret", async () => {
  const file = fileWith('as: alice, to: spare, webhook: { signature: standard, secret: "${UNSET}" }');
  expect((await loadTeam(file, { environment: {} })).leftOut).toEqual(["spare"]);
});

test("only its agent is given a trigger, in a process and in an export", async () => {
  const team = await loadTeam(fileWith(`as: alice, to: desk, webhook: { signature: standard, secret: "${SECRET}" }`));
  const exported = async (name: string) => {
    const dir = folder();
    const { variables } = await exportSlice(team, name, dir, false);
    return { variables, path: join(dir, "team.yaml"), text: readFileSync(join(dir, "team.yaml"), "utf8") };
  };
  const [lead, desk] = [await exported("lead"), await exported("desk")];
  expect(JSON.stringify(shareOf(team, "lead", new Map()))).not.toContain(SECRET.slice(6));
  expect(lead.text).not.toContain("triggers");
  expect(desk.text).not.toMatch(/whsec_|token-of-alice/);
  expect(desk.variables).toEqual(["CLIENTS_ALICE_TOKEN", "TRIGGERS_JOB_WEBHOOK_SECRET"]);
  const moved = await loadTeam(desk.path, {
    environment: { CLIENTS_ALICE_TOKEN: "token-of-alice", TRIGGERS_JOB_WEBHOOK_SECRET: SECRET },
  });
  expect(shareOf(moved, "desk", new Map()).slice.triggers).toMatchObject([
    { person: "alice", webhook: { signature: "standard", secret: SECRET } },
  ]);
});

test("check lists the triggers, and only a team that stays up fires them", async () => {
  const port = await freePorts();
  const triggers = {
    beat: { cron: "* * * * * *", to: "desk", text: "tick" },
    weekly: { cron: "0 9 * * MON", timezone: "Asia/Seoul" },
    order: { webhook: { signature: "standard", secret: "${HOOK_SECRET}" } },
  };
  const agents = { lead: { run: "./slow.mjs", calls: ["desk"] }, desk: { run: "./desk.mjs" } };
  const dir = folder({
    "team.yaml": teamFile(agents, { port, triggers }),
    "slow.mjs": "export default (task) => task.sleep('1100ms').then(() => 'done');",
    "desk.mjs": "export default (task) => task.sleep('1d');",
  });
  const env = { HOOK_SECRET: SECRET };
  const url = `http://127.0.0.1:${port + 1}/hooks/order`;
  const { stdout } = await cli(dir, ["check"], env);
  expect(stdout).toMatch(/weekly +lead +local +(Mon [\d-]+ 09:00(, | )){3}\(Asia\/Seoul\)/);
  expect(stdout).toContain(`POST ${url}`);
  const { json } = await cli(dir, ["check", "--json"], env);
  const next = Array(3).fill(expect.stringMatching(/T00:00:00.000Z$/));
  expect(json).toMatchObject({ valid: true, triggers: [{ name: "beat" }, { name: "weekly", next }, { url }] });

  const runs = async () => (await cli(dir, ["runs", "--json", "--search", "[beat]"])).json;
  expect((await cli(dir, ["ask", "go"], env)).code).toBe(0);
  expect(await runs()).toEqual([]);
  // The other agent's secret is not needed here.
  await running(dir, ["serve", "desk"]);
  await expect.poll(runs).not.toEqual([]);
  expect((await cli(dir, ["cancel", (await runs())[0].run], env)).stdout).toContain("Canceled");
});
