import { join } from "node:path";
import { expect, test } from "vitest";
import { teamJsonSchema } from "../src/config/schema.ts";
import { schemaProblem } from "../src/core/schema/json-schema.ts";
import { loadTeam, ROLE_KEYS } from "../src/team/load.ts";
import { folder } from "./support/teams.ts";

const HEAD = "version: 1\nname: shop\n";

function load(text: string | Uint8Array, files: Record<string, string> = {}, environment = {}) {
  return loadTeam(join(folder({ "team.yaml": text, ...files }), "team.yaml"), { environment });
}

test.for(["\r\n", "\r"])("lines may end in %j", async (end) => {
  const { entry } = await load(`${HEAD}agents:\n  a:\n    role: assistant\n`.replaceAll("\n", end));
  expect(entry).toBe("a");
});

test.for([
  [
    "agents:\n  a:\n    role: assistant\n    instrution: x",
    '6:5: agents.a.instrution: Unknown key "instrution". Did you mean "instruction"?',
  ],
  [
    "clients: { a: { token: 비밀번호 } }\nagents: { a: { role: assistant } }",
    "3:24: clients.a.token: A token travels in an HTTP header",
  ],
  ["limts: {}\nagents: { a: { role: assistant } }", '3:1: limts: Unknown key "limts". Did you mean "limits"?'],
  ["agents:\n  a: { role: asistant }", '4:14: agents.a.role: There is no role "asistant". Did you mean "assistant"?'],
  ["agents:\n  a: { rol: assistant }", '4:8: agents.a.rol: Unknown key "rol". Did you mean "role"?'],
  ["agents:\n  a: { role: assistant, url: http://x }", "4:3: agents.a: An agent has exactly one of role, run and url."],
  [
    "agents:\n  a: { role: assistant, calls: [bb] }\n  b: { role: assistant }",
    '4:33: agents.a.calls.0: There is no agent "bb". Did you mean "b"?',
  ],
  [
    "agents:\n  a: { role: assistant, calls: [{ agent: a, timout: 3s }] }",
    'agents.a.calls.0.timout: Unknown key "timout". Did you mean "timeout"?',
  ],
  [
    "agents:\n  a: { role: assistant }\n  b: { role: assistant, port: 7401 }",
    "5:31: agents.b.port: Port 7401 is also that of a.",
  ],
  ["agents:\n  a: { role: assistant, port: 7400 }", "Port 7400 is also that of the console."],
  ["agents:\n  a: { role: assistant }\n  a: { role: assistant }", "5:3: Map keys must be unique."],
  ["agents:\n  a: { role: assistant }\n  A: { role: assistant }", 'differs from "a" only in case'],
  ["agents:\n  ../a: { role: assistant }", "4:3: agents.../a: Expected a name"],
  ["agents:\n  a: { run: ./missing.ts }", "4:13: agents.a.run: There is no file ./missing.ts"],
  ["agents:\n\ta: { role: assistant }", "4:1: Tabs are not allowed as indentation."],
  ["limits: { time: 10 }\nagents: { a: { role: assistant } }", "3:17: limits.time: Expected a duration with a unit"],
  ["model: gpt-5\nagents: { a: { role: assistant } }", "3:8: model: Expected none or provider/name"],
  ["model: { name: openai/x, ur: y }\nagents: { a: { role: assistant } }", 'Unknown key "ur". Did you mean "url"?'],
  ["model: [none, openai/x]\nagents: { a: { role: assistant } }", "`none` may only end the list."],
  [
    "model: openai/unheard-of\nlimits: { cost_usd: 1 }\nagents: { a: { role: assistant } }",
    "3:8: model: The price of openai/unheard-of is not known",
  ],
  [
    'clients: { a: { token: "${UNSET}" } }\nagents: { a: { role: assistant } }',
    "3:24: clients.a.token: UNSET is not set.",
  ],
  ["port:\u00a07400\nagents: { a: { role: assistant } }", "3:1: The line has a no-break or wide space"],
  ["agents: {}", "3:1: agents: Expected an agent."],
])("%j is refused with its place and a remedy", async ([text, message]) => {
  await expect(load(HEAD + text)).rejects.toMatchObject({
    code: "team_file_invalid",
    message: expect.stringContaining(message!),
  });
});

test("a file of another version is refused", async () => {
  await expect(load("version: 2\nname: x\nagents: { a: { role: assistant } }")).rejects.toThrow(
    /1:10: version: .*version 1/,
  );
});

test("a file saved by Windows reads as a clean one, and one that is not UTF-8 is named", async () => {
  const text = `${HEAD}agents:\n  비서:\n    role: assistant\n    instruction: |\n      one\n      two\n`;
  const { agents } = await load(`\uFEFF${text.replaceAll("\n", "\r\n")}`);
  expect(agents).toEqual((await load(text)).agents);
  await expect(load(Buffer.from(`\uFEFF${text}`, "utf16le"))).rejects.toMatchObject({
    hint: expect.stringContaining("UTF-8"),
  });
});

test("variables come from the environment, then .env, then the default, and stay values", async () => {
  const text = `${HEAD}port: \${PORT}\nagents:\n  a:\n    role: assistant\n    description: \${A} \${B} \${C:-c} $\${D}`;
  const team = await load(text, { ".env": '\uFEFFPORT=9000\r\nA=ignored\r\nexport B="b: {x}"\r\n' }, { A: "a" });
  expect(team.agents.get("a")).toMatchObject({ port: 9001, description: "a b: {x} c ${D}" });
});

test.for([
  ["host: 127.0.0.1", 0],
  ["host: 0.0.0.0", 1],
  ["public_url: https://agents.example.com", 1],
] as const)("with %s, a short token gets %d warnings", async ([setting, count]) => {
  const clients = "clients: { alice: { token: [0123456789abcdef, abcd] }, bob: { token: fedcba9876543210 } }";
  const { warnings } = await load(`${HEAD}${clients}\nagents:\n  a:\n    role: assistant\n    ${setting}`);
  expect(warnings).toEqual(Array(count).fill(expect.stringContaining("could guess alice's token")));
});

test("enabled_if leaves an agent out with a warning, and moves no port", async () => {
  const team = await load(`${HEAD}agents:
  a: { role: assistant, calls: [b, c] }
  b: { role: assistant, enabled_if: KEY, description: "\${KEY}" }
  c: { role: assistant }`);
  expect([...team.agents].map(([name, { port }]) => [name, port])).toEqual([
    ["a", 7401],
    ["c", 7403],
  ]);
  expect(team.agents.get("a")?.calls).toEqual([{ agent: "c" }]);
  expect(team.warnings).toEqual(["b is left out, because KEY is not set."]);
});

test("the JSON Schema takes a valid file and refuses an unknown key", async () => {
  const schema = JSON.parse(JSON.stringify(teamJsonSchema(ROLE_KEYS)));
  const file = (agent: object) => ({
    version: 1,
    name: "x",
    model: ["openai/a", "none"],
    limits: { time: "1m" },
    agents: { a: agent },
  });
  expect(await schemaProblem(schema, file({ role: "assistant", port: 8000 }))).toBeUndefined();
  expect(await schemaProblem(schema, file({ role: "assistant", prot: 8000 }))).toBeDefined();
});

async function variablesOf(env: string | Uint8Array) {
  const dir = folder({ ".env": env, "team.yaml": "{ version: 1, name: t, agents: { a: { role: docs } } }" });
  return (await loadTeam(join(dir, "team.yaml"), { environment: {} })).variables;
}

test("a value in .env is kept whole", async () => {
  const lines = ["A=to#ken", "export B = #x", "C=#first # note", 'D="a # b" # note', "E='one", "F=two'", 'G="a\\nb"'];
  expect(await variablesOf(`\uFEFF# note\r\n\r\n${lines.join("\r\n")}`)).toEqual({
    A: "to#ken",
    B: "",
    C: "#first",
    D: "a # b",
    E: "one\nF=two",
    G: "a\nb",
  });
});

test("a Windows path in .env is read as written, and a key gets its line breaks", async () => {
  const paths = ["C:\\new\\reports", "d:\\new\\", "\\\\nas\\reports", ".\\new", "C:\\\\new", "data\\files"];
  const lines = [...paths.map((path, index) => `P${index}="${path}"`), "S='new\\reports'", 'K="-- A --\\r\\nb+/=\\n"'];
  const expected = [...paths, "new\\reports", "-- A --\r\nb+/=\n"];
  expect(Object.values(await variablesOf(lines.join("\n")))).toEqual(expected);
});

test.for<[string, string | Uint8Array, RegExp]>([
  ["a relative path", 'A="hidden\\reports"', /\.env:1: In A, .* part of a path; use single quotes/],
  ["a path among words", 'A="hidden C:\\new"', /\.env:1: In A, .* part of a path; use single quotes/],
  ["UTF-16", Buffer.from("\uFEFFA=hidden", "utf16le"), /\.env .* saved as UTF-16/],
  ["UTF-16 with no mark", Buffer.from("A=hidden", "utf16le").swap16(), /\.env .* saved as UTF-16/],
  ["Latin-1", Buffer.from("A=hiddené", "latin1"), /\.env .* not saved as UTF-8/],
  ["lines with no name", 'A="1\n2"\nhidden\n$env:B = "hidden"', /\.env:3: Expected NAME=value\.\n.*\.env:4: /],
  ["an open quote", 'A="hidden\nB="b"', /\.env:1: The quotes around the value of A/],
  ["curly quotes", "\nA=“hidden”", /\.env:2: .* curly quotes/],
])("a .env with %s is named, and not quoted", async ([, env, cause]) => {
  const { message } = await variablesOf(env).catch((error) => error);
  expect(message).toMatch(cause);
  expect(message).not.toContain("hidden");
});
