import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { type Agent, TeamError } from "../../src/index.ts";
import { testTeam } from "../../src/testing.ts";
import { cli } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, freePorts, team, teamFile } from "../support/teams.ts";

const SECRET = "sk-live-4f9a2c7e1b8d";

const LEAKY = `export default async (task) => {
  const secret = process.env.SERVICE_KEY;
  console.log("logged " + secret);
  task.progress("using " + secret);
  await task.step("keep", async () => secret);
  await task.generate("hi").catch((error) => task.warn(error.message));
  for (const character of "\\u001b[2J\\u001b]0;title\\u0007key " + secret + " ends in sk") {
    task.write(character);
    await new Promise((resolve) => setTimeout(resolve, 12));
  }
  if (task.input.text === "throw") throw new Error("failed with " + secret);
};`;

test("a secret reaches no output, log or store, even a character at a time, and no escape the terminal", async () => {
  const server = await modelServer(() => ({ status: 400, text: `Bad request under ${SECRET}` }));
  const agents = { leaky: { run: "./leaky.mjs", env: ["SERVICE_KEY"], model: { ...server.model, key: SECRET } } };
  const dir = folder({ "leaky.mjs": LEAKY, "team.yaml": teamFile(agents) });
  const run = (...args: string[]) => cli(dir, args, { SERVICE_KEY: SECRET });
  const [shown, failed] = await Promise.all([run("ask", "go"), run("ask", "throw", "--json")]);
  expect(shown.stdout).toContain("key [secret] ends in sk");
  expect(shown.stdout + shown.stderr).not.toContain("\u001b");
  expect(failed.json.text).toContain("key [secret] ends in sk");

  const events = await run("show", failed.json.run, "--events");
  const state = readdirSync(join(dir, ".a2a-team"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  const everything = [...state, ...[shown, failed, events].flatMap(({ stdout, stderr }) => [stdout, stderr])].join(
    "\n",
  );
  expect(everything).toContain("failed with [secret]");
  expect(everything.includes(SECRET)).toBe(false);
});

/** What a client is told when an agent with these variables and settings answers with `text`. */
async function echoed(text: string, env: Record<string, string>, agent: object = {}) {
  const solo = { code: async () => text, env: Object.keys(env), ...agent };
  return (await (await team({ solo }, {}, { env })).ask("go")).text;
}

test("every variable is hidden whatever its name, in errors, data and keys too", async () => {
  const env = { PGPASSWORD: "secret", CRM_APIKEY: "c7f", DB_PASS: "4821", GH_PAT: "ghp_1", ANYTHING: "blue-whale" };
  const code: Agent = async (task) => {
    const data = { "blue-whale": { id: "blue-whale", type: "secret" }, pin: 4821 };
    const partial = { text: "half", data };
    throw new TeamError("refused", `Refused: ${Object.values(task.env).join(", ")}`, { partial });
  };
  const { error, data } = await (await team({ solo: { code, env: Object.keys(env) } }, {}, { env })).ask("go");
  expect(error?.message).toBe(`Refused: ${Array(5).fill("[secret]").join(", ")}`);
  expect(data).toEqual({ "[secret]": { id: "[secret]", type: "[secret]" }, pin: "[secret]" });
});

test("ordinary text stays whole, and `plain` lets a value through but not a password inside it", async () => {
  const text = "It is true: Acme Trading listens on 8080 in eu-west-1, in the catalogue at postgres://app:";
  const env = {
    ...{ USE_TOKEN: "true", PORT: "8080", COMPANY: "Acme Trading", REGION: "eu-west-1", DB_PASS: "cat" },
    DATABASE: "postgres://app:pw-1@db/shop",
  };
  const plain = ["COMPANY", "REGION", "DATABASE"];
  expect(await echoed(`${text}pw-1@db/shop`, env, { plain })).toBe(`${text}[secret]@db/shop`);
});

test("a secret is hidden in percent, JSON and base64 encodings", async () => {
  const value = 'p@ss "wörd"/+?>>1';
  const base64 = (text: string) => Buffer.from(text).toString("base64");
  const whole = [
    encodeURIComponent(value),
    new URLSearchParams({ v: value }).toString().slice(2),
    JSON.stringify(value).slice(1, -1),
    JSON.stringify(value).slice(1, -1).replace("ö", "\\u00f6"),
    base64(value),
    Buffer.from(value).toString("base64url"),
  ];
  const inside = ["a:", "ab:", "abc:"].map((user) => base64(`${user}${value}!`));
  const lines = (await echoed([...whole, ...inside].join("\n"), { VALUE: value })).split("\n");
  expect(lines).toEqual([
    ...whole.map(() => "[secret]"),
    ...inside.map(() => expect.stringMatching(/^.{2,6}\[secret\].{0,5}$/)),
  ]);
});

const PASSWORDS = ["Summer@2026$", "Pa$$w0rd@1", "a+b/c=d9999", 'ab\\cd"ef-99', "#it's`\"100%25\\\\ö😀\\"];

/** The password as libraries write it that each escape only some of its characters. */
function partlyEscaped(password: string): string[] {
  const url = Object.assign(new URL("http://shop@127.0.0.1/"), { password, hash: `#${password}` });
  const inspected = inspect(password).slice(1, -1);
  const forShell = password.replace(/[$"\\`]/g, "\\$&");
  const twice = [JSON.stringify(inspected).slice(1, -1), encodeURIComponent(url.password)];
  return [url.password, url.hash.slice(1), inspected, forShell, ...twice];
}

test.for(PASSWORDS)("%s is hidden whichever of its characters are escaped", async (password) => {
  const text = `<${partlyEscaped(password).join("> <")}>`;
  const hidden = Array(6).fill("<[secret]>").join(" ");
  const code: Agent = async () => {
    throw new TeamError("refused", text);
  };
  const running = await team({ solo: { code, env: ["DB_PASSWORD"] } }, {}, { env: { DB_PASSWORD: password } });
  expect((await running.ask("go")).error?.message).toBe(hidden);
});

test("a partly escaped secret is hidden when a stream cuts it inside its escapes", async () => {
  const code: Agent = async (task) => {
    for (const character of "%23a$b\\$1%40 ends") {
      task.write(character);
      await new Promise((resolve) => setTimeout(resolve, 12));
    }
    throw new TeamError("cut", "Cut.");
  };
  const running = await team({ solo: { code, env: ["DB_PASSWORD"] } }, {}, { env: { DB_PASSWORD: "#a$b$1@" } });
  expect((await running.ask("go")).text).toBe("[secret] ends");
});

test("a step that returns an address with a password gives it back whole on a replay", async () => {
  const seen: string[] = [];
  const code: Agent = async (task) => {
    const { href } = Object.assign(new URL("http://shop@127.0.0.1/"), { password: task.env.DB_PASSWORD });
    seen.push(await task.step("address", async () => href));
    if (seen.length === 1) throw new TeamError("busy", "Busy.", { transient: true });
    return "done";
  };
  const solo = { code, env: ["DB_PASSWORD"], retries: 1 };
  await (await team({ solo }, {}, { env: { DB_PASSWORD: "Summer@2026$" } })).ask("go");
  expect(seen).toEqual(Array(2).fill("http://shop:Summer%402026$@127.0.0.1/"));
});

test("a text that can be read as the start of a secret in countless ways stays whole", async () => {
  const text = "\\".repeat(2000);
  expect(await echoed(text, { VALUE: `${"\\".repeat(12)}end` })).toBe(text);
});

test("the values of MCP servers and of tracing, and the credentials in addresses, are hidden", async () => {
  const mcp = {
    local: { command: "crm", args: ["--login", `\${CRM_TOKEN}`], env: { CRM: "from-mcp-env" } },
    remote: {
      url: "http://user-as-token:p%40ss%2Fword@127.0.0.1:1/mcp?k=from%20query",
      headers: { "X-Crm": "from-header", Authorization: "Bearer abc12" },
    },
  };
  const secrets = "from-argument from-mcp-env user-as-token p@ss/word p%40ss%2Fword from-header abc12 from-tracing";
  const code: Agent = async () => `${secrets} from query`;
  const tracing = { url: `http://127.0.0.1:${await freePorts(1)}`, headers: { "x-team": "from-tracing" } };
  const dir = folder({ "team.yaml": teamFile({ solo: { role: "assistant", mcp } }, { tracing }) });
  const running = await testTeam(join(dir, "team.yaml"), { solo: code }, { env: { CRM_TOKEN: "from-argument" } });
  onTestFinished(() => running.stop());
  expect((await running.ask("go")).text).toBe(Array(9).fill("[secret]").join(" "));
});

test("a streamed secret that starts with another is hidden whole", async () => {
  const env = { STAGE: "production", LOGIN: "production-4f9a2c" };
  const code: Agent = async (task) => {
    for (const character of `${env.LOGIN} ends`) {
      task.write(character);
      await new Promise((resolve) => setTimeout(resolve, 12));
    }
    throw new TeamError("cut", "Cut.");
  };
  const running = await team({ solo: { code, env: Object.keys(env) } }, {}, { env });
  expect((await running.ask("go")).text).toBe("[secret] ends");
});

test("values that are also the runtime's own words break no event, card or verdict", async () => {
  const words = ["completed", "production", "passed", "task_ended", "message", "outcome", "ROLE_AGENT", "127.0.0.1"];
  const env = Object.fromEntries(words.map((word, index) => [`V${index}`, word]));
  const file = { name: "production.txt", mediaType: "text/plain", bytes: Buffer.from("production") };
  const members: Record<string, Record<string, unknown>> = {
    lead: { code: ((task) => task.call("production", task.input)) satisfies Agent, calls: ["production"] },
    production: { code: async () => ({ text: "for production", files: [file] }), review: { by: "critic" } },
    critic: { code: async () => ({ text: "Fit for production", data: { outcome: "passed" } }) },
  };
  for (const member of Object.values(members)) member.env = Object.keys(env);
  const running = await team(members, {}, { env });
  const result = await running.ask("go");
  expect(result.error).toBeNull();
  expect(result).toMatchObject({
    ...{ state: "completed", text: "for [secret]", agents: ["lead", "production", "critic"], review: "passed" },
    verdicts: [{ worker: "production", outcome: "passed", verified: true }],
  });
});
