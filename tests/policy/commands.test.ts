import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { exportSlice } from "../../src/team/export.ts";
import { loadTeam } from "../../src/team/load.ts";
import { testTeam } from "../../src/testing.ts";
import { cli } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";
import { CLIENTS } from "./audits.ts";

function load(policy: string) {
  const agents = { desk: { role: "assistant" }, coder: { role: "assistant" } };
  const written = teamFile(agents, { policy: "./policy.yaml", clients: CLIENTS });
  return loadTeam(join(folder({ "team.yaml": written, "policy.yaml": policy }), "team.yaml"));
}

test.for([
  ["rules:\n  - { action: a, then: alow }", /policy\.yaml:2:24: rules\.0\.then: .*allow/],
  ["rules:\n  - { actoin: a, then: deny }", /policy\.yaml:2:7: .*Unknown key "actoin".*action/],
  ["rules:\n  - { action: a }", /policy\.yaml:2:5: rules\.0\.then: /],
  ["rules:\n  - { action: , then: allow }", /policy\.yaml:2:\d+: rules\.0\.action: /],
  ["rules:\n  - { risk: [], then: allow }", /policy\.yaml:2:\d+: rules\.0\.risk: /],
  ["rules:\n  - { risk: reed, then: allow }", /policy\.yaml:2:13: .*"reed".*read/],
  ["rules:\n  - { risk: [read, safe], then: allow }", /policy\.yaml:2:20: .*"safe"/],
  ['rules:\n  - { action: "{a,b}", then: deny }', /policy\.yaml:2:15: .*give a list/],
  ["rules:\n  - { then: allow, by: staff }", /policy\.yaml:2:20: .*only beside `ask`/],
  ["default: ask\nby: stuff", /policy\.yaml:2:5: by: There is no group "stuff".*staff/],
  ["default: deny\ndefault: allow", /policy\.yaml:2:1: /],
  ["rules:\n  - { action: *, then: deny }", /policy\.yaml:2:15: .*quotes/],
  ["rules:\n  - { action: *prod, then: deny }", /policy\.yaml:2:15: .*quotes/],
  ["- { then: deny }", /policy\.yaml:1:1: Expected a mapping/],
  ["", /policy\.yaml:1:1: The policy is empty.*default: ask/],
] as const)("the policy %j stops the team, with its line", async ([policy, message]) => {
  await expect(load(policy)).rejects.toThrow(message);
});

test("rules that can never match are named, and those that can are not", async () => {
  const rules = [
    '{ action: "deploy*", then: deny }',
    '{ action: "Deploy*prod", then: allow }',
    '{ action: "*deploy*", then: ask }',
    "{ agent: desk, risk: read, then: allow }",
    "{ agent: coder, risk: read, then: allow }",
    "{ action: look, risk: read, then: deny }",
    "{ action: look, then: deny }",
    "{ agent: codr, then: deny }",
  ];
  const { warnings } = await load(`rules:\n${rules.map((rule) => `  - ${rule}\n`).join("")}`);
  expect(warnings).toEqual([
    expect.stringMatching(/^policy\.yaml:3: .* since policy\.yaml:2 decides first/),
    expect.stringMatching(/^policy\.yaml:7: .* since policy\.yaml:5 and policy\.yaml:6 decide first/),
    expect.stringMatching(/^policy\.yaml:9: .*"codr", which is no agent.*coder/),
  ]);
});

test("an exported agent takes the policy along, also from outside the team's folder", async () => {
  const agents = { lead: { role: "assistant" }, clerk: { run: "./clerk.mjs", expose: true } };
  const root = folder({
    "team/team.yaml": teamFile(agents, { policy: "../shared/rules.yaml" }),
    "team/clerk.mjs": 'export default (task) => task.step("pay", async () => "paid");',
    "shared/rules.yaml": "rules:\n  - { agent: lead, then: allow }\n  - { action: pay, then: deny }\n",
  });
  const out = join(folder(), "clerk");
  const { secretFiles, warnings } = await exportSlice(
    await loadTeam(join(root, "team/team.yaml")),
    "clerk",
    out,
    false,
  );
  expect([secretFiles, warnings.join()]).toEqual([[], expect.not.stringContaining("rules.yaml")]);
  const running = await testTeam(join(out, "team.yaml"));
  onTestFinished(() => running.stop());
  const { error } = await running.ask("go", { to: "clerk" });
  expect(error).toMatchObject({ code: "policy_denied", hint: expect.stringContaining("rules.yaml:3") });
});

const TOOLS = `const tool = (name, risk) => ({ name, risk, description: name, input: { type: "object" }, run: () => "ok" });
export default [tool("find", "read"), tool("refund"), tool("deploy")];`;

const POLICY = `rules:
  - { action: "deploy*", then: deny }
  - { risk: [read, reversible], then: allow }
default: ask
by: staff
`;

test("`check` says what would be decided, and `show --audit` what was, by whom and at what cost", async () => {
  const asked = (name: string, input: object) => ({ name, input });
  const answers = [{ toolCalls: [asked("find", {}), asked("deploy", {}), asked("refund", { sum: 5 })] }, "Refunded."];
  const server = await modelServer((_, turn) => (turn < 2 ? "ok" : answers[turn - 2]!));
  const agents = {
    desk: { run: "./desk.mjs", calls: ["clerk"], approve: ["clerk"], model: "none" },
    clerk: { role: "assistant", tools: ["./tools.mjs"], model: server.model },
  };
  const dir = folder({
    "team.yaml": teamFile(agents, { policy: "./policy.yaml", clients: CLIENTS, port: await freePorts() }),
    "desk.mjs": `export default async (task) => ({ ...(await task.call("clerk", "Refund")), files: [{ name: "a.txt", mediaType: "text/plain", bytes: Buffer.from("a") }] });`,
    "tools.mjs": TOOLS,
    "policy.yaml": POLICY,
  });
  const checked = await cli(dir, ["check"]);
  expect(checked.code, checked.stdout + checked.stderr).toBe(0);
  for (const line of [
    /desk +call clerk +irreversible +ask +team\.yaml:\d+ { approve: clerk }/,
    /clerk +find +read +allow +policy\.yaml:3/,
    /clerk +refund +irreversible +ask staff +policy\.yaml:4 { default: ask, by: staff }/,
    /clerk +deploy +irreversible +deny +policy\.yaml:2/,
  ])
    expect(checked.stdout).toMatch(line);

  const running = await testTeam(
    join(dir, "team.yaml"),
    {},
    { stateDir: (await loadTeam(join(dir, "team.yaml"))).stateDir },
  );
  onTestFinished(() => running.stop());
  const { run } = await running.ask("go");
  await running.ask("yes", { continue: run });
  await running.approve((await running.approvals({ as: "bob" }))[0]!.id, { as: "bob" });
  await running.stop();

  // What was decided can be read whatever has become of the policy.
  writeFileSync(join(dir, "policy.yaml"), `${readFileSync(join(dir, "policy.yaml"))}rulez: []`);
  const [text, json] = await Promise.all([
    cli(dir, ["show", run, "--audit"]),
    cli(dir, ["show", run, "--audit", "--json"]),
  ]);
  expect(json.json).toMatchObject({
    ...{ run, person: "alice", state: "completed" },
    decisions: [
      { agent: "desk", action: "call clerk", decision: "ask" },
      { agent: "clerk", action: "find", decision: "allow", rule: { place: "policy.yaml:3" } },
      { agent: "clerk", action: "deploy", decision: "deny", rule: { text: "action: deploy*, then: deny" } },
      { agent: "clerk", action: "refund", decision: "ask", by: ["staff"], details: { sum: 5 } },
    ],
    approvals: [
      { action: "call clerk", group: null, answer: "approved", person: "alice" },
      { action: "refund", group: "staff", answer: "approved", person: "bob" },
    ],
    files: [{ agent: "desk", name: "a.txt" }],
    usageByAgent: [{ agent: "clerk", modelCalls: 2 }],
  });
  expect(text.stdout).toMatch(/clerk +refund {"sum":5} +staff +approved by bob/);
});

test("`check` names the rules that miss their action, for a .mjs agent outside a project", async () => {
  const rules = ["risk: irreversible, then: allow", "action: drop, then: deny", "action: [lokup, send], then: deny"];
  const dir = folder({
    "team.yaml": teamFile({ clerk: { run: "./clerk.mjs" } }, { policy: "./policy.yaml", port: await freePorts() }),
    "clerk.mjs": `import { defineAgent } from "a2a-team";
export default defineAgent({ actions: () => [{ name: "drop" }, { name: "lookup", risk: "read" }], run: async () => "" });`,
    "policy.yaml": `rules:\n${rules.map((rule) => `  - { ${rule} }\n`).join("")}`,
  });
  const { json, stderr } = await cli(dir, ["check", "--json"]);
  expect(json?.policy.idleRules, stderr).toEqual([
    expect.stringMatching(/^policy\.yaml:3: .* does not decide drop, since policy\.yaml:2 decides first/),
    expect.stringMatching(/^policy\.yaml:4: .* names "lokup", .* Did you mean "lookup"/),
  ]);
});
