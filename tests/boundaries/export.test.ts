import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { certificate } from "../support/certificates.ts";
import { CLI, cli, running } from "../support/cli.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

const TOKEN = "alice-token-0123456789";
const forwardTo = (peer: string) => `export default (task) => task.call("${peer}", task.input);`;

function filesIn(dir: string): Record<string, string> {
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(dir, path), readFileSync(path, "utf8")]));
}

test("a slice holds the agent's own files and key, the names of secrets, and no address beyond its callees", async () => {
  const port = await freePorts();
  const agents = {
    lead: { run: "./src/lead.ts", calls: ["worker", "partner", "search"], env: ["LEAD_KEY"] },
    worker: { run: "./worker.mjs", review: { by: ["critic"] }, env: ["WORKER_KEY"] },
    critic: { role: "reviewer", checks: ["syntax"] },
    partner: { url: "http://127.0.0.1:1/", auth: { token: "literal-partner-token" } },
    search: { run: "./worker.mjs", enabled_if: "SEARCH_KEY" },
  };
  const sign_in = { client_id: "console", client_secret: "console-secret-value" };
  const oidc = { issuer: "http://127.0.0.1:1", audience: "team", groups_claim: "groups", sign_in };
  const clients = { alice: { token: "${ALICE:-default-alice-token}" }, staff: { oidc } };
  const dir = folder({
    "team.yaml": teamFile(agents, { port, clients }),
    ".env": "LEAD_KEY=lead-secret-value\nWORKER_KEY=worker-secret-value\n",
    "src/lead.ts": 'import { peer } from "./peer.js";\nexport default (task: any) => task.call(peer, task.input);',
    "src/peer.ts": 'export const peer = "worker";',
    "worker.mjs": 'export default async () => ({ text: "done", files: [{ name: "a.js", bytes: Buffer.from("1;") }] });',
  });
  const out = folder();
  const exported = await Promise.all(
    ["lead", "worker", "critic"].map((name) => cli(dir, ["export", name, join(out, name)])),
  );
  expect(exported.map(({ code }) => code)).toEqual([0, 0, 0]);
  for (const name of ["lead", "worker"]) {
    const written = readFileSync(join(out, name, "team.yaml"), "utf8");
    expect([written.includes("groups_claim"), written.includes("sign_in")]).toEqual([true, false]);
  }
  const files = filesIn(join(out, "lead"));
  const everything = Object.values(files).join("\n");
  expect(
    Object.keys(files)
      .filter((name) => !name.endsWith(".pub"))
      .sort(),
  ).toEqual([
    ".a2a-team/.gitignore",
    ".a2a-team/keys/lead.pem",
    ".env.example",
    "src/lead.ts",
    "src/peer.ts",
    "team.yaml",
  ]);
  expect(files[".env.example"]).toBe("LEAD_KEY=\nALICE=\nAGENTS_PARTNER_AUTH_TOKEN=\n");
  expect(everything).not.toMatch(/secret-value|literal-partner|default-alice|WORKER_KEY/);
  expect([port + 2, port + 3].map((other) => everything.includes(`:${other}`))).toEqual([true, false]);
  expect((await cli(dir, ["export", "lead", join(out, "lead")])).stderr).toContain("is not empty");

  const env = { ALICE: TOKEN, AGENTS_PARTNER_AUTH_TOKEN: "x" };
  await Promise.all(["lead", "worker", "critic"].map((name) => running(join(out, name), ["serve", name], env)));
  const { json } = await cli(join(out, "lead"), ["ask", "go", "--json"], env);
  expect(json).toMatchObject({ text: "done", verdicts: [{ reviewer: "critic", verified: true }] });
});

test("a slice has the files that its schemas call paths, and no file that another setting happens to name", async () => {
  const quote = `import { defineAgent } from ${JSON.stringify(resolve("dist/index.js"))};
    import { z } from ${JSON.stringify(resolve("node_modules/zod/index.js"))};
    const path = z.string().meta({ format: "path" });
    const options = z.object({ prices: z.array(z.object({ list: path.optional() })), folder: z.string() });
    export default defineAgent({ options, run: async () => "ok" });`;
  const agents = {
    quote: { run: "quote.mjs", with: { prices: [{ list: "prices.csv" }], folder: "payroll" } },
    writer: { role: "report", templates: { memo: "memo.md" }, instruction: "prices.csv" },
    critic: { role: "reviewer", classpath: "lib/checks.jar" },
    cloud: { role: "files", drive: { key_file: "drive.json", folder: "payroll" } },
  };
  const dir = folder({
    "team.yaml": teamFile(agents),
    "quote.mjs": quote,
    "prices.csv": "lamp,35",
    "payroll/may.csv": "kim,900",
    "memo.md": "# {{title}}",
    "lib/checks.jar": "PK",
    "drive.json": "{}",
  });
  const exported = Object.keys(agents).map(async (name) => {
    const out = folder();
    const { code, stderr } = await cli(dir, ["export", name, out]);
    expect(code, stderr).toBe(0);
    const copied = Object.keys(filesIn(out)).filter((file) => !/^(\.|team\.yaml)/.test(file));
    return [...copied.sort(), ...(/secret: (.*)/.exec(stderr)?.slice(1) ?? [])];
  });
  expect(await Promise.all(exported)).toEqual([
    ["prices.csv", "quote.mjs"],
    ["memo.md"],
    ["lib/checks.jar"],
    ["drive.json"],
  ]);
});

const mayIsolate = spawnSync("unshare", ["--net", "--mount", "ip", "link"]).status === 0;
const noHosts = missing("network namespaces", mayIsolate) || missing("openssl");

test.skipIf(noHosts)("a team exported to two hosts works over TLS", async () => {
  const dir = folder({ "lead.mjs": forwardTo("handbook"), "docs/leave.md": "Annual leave is fifteen days a year." });
  certificate(dir, "ca");
  const host = (name: string, address: string) => {
    certificate(dir, name, { by: "ca", address });
    const tls = { cert: `${name}.pem`, key: `${name}.key`, ca: "ca.pem" };
    return { host: "0.0.0.0", port: 8443, public_url: `https://${address}:8443`, tls };
  };
  const agents = {
    lead: { run: "./lead.mjs", calls: ["handbook"], ...host("lead", "10.77.0.1") },
    handbook: { role: "docs", folder: "./docs", ...host("handbook", "10.77.0.2") },
  };
  writeFileSync(join(dir, "team.yaml"), stringify(teamFile(agents, { clients: { alice: { token: TOKEN } } })));

  const ip = (command: string) => execFileSync("ip", command.split(" "));
  const space = (name: string) => `a2a-${process.pid}-${name}`;
  for (const name of Object.keys(agents)) {
    ip(`netns add ${space(name)}`);
    onTestFinished(() => void ip(`netns delete ${space(name)}`));
  }
  ip(`link add wire netns ${space("lead")} type veth peer name wire netns ${space("handbook")}`);
  const out = folder();
  const inside = (name: string, ...args: string[]) => {
    const env = { ...process.env, CLIENTS_ALICE_TOKEN: TOKEN };
    const child = spawn("ip", ["netns", "exec", space(name), process.execPath, CLI, ...args], {
      cwd: join(out, name),
      env,
    });
    const said = { text: "", ended: once(child, "close") };
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (chunk) => Object.assign(said, { text: said.text + chunk }));
    onTestFinished(async () => void (await Promise.all([child.kill("SIGKILL"), said.ended])));
    return said;
  };
  for (const [index, name] of Object.keys(agents).entries()) {
    for (const step of [`address add 10.77.0.${index + 1}/24 dev wire`, "link set wire up", "link set lo up"]) {
      ip(`-n ${space(name)} ${step}`);
    }
    const { stderr } = await cli(dir, ["export", name, join(out, name)]);
    expect(stderr).toContain(`secret: ${name}.key`);
    copyFileSync(join(dir, `${name}.key`), join(out, name, `${name}.key`));
    const server = inside(name, "serve", name);
    await expect.poll(() => server.text).toContain(`is listening at https://10.77.0.${index + 1}:8443`);
  }
  const asked = inside("lead", "ask", "How many days of annual leave?");
  await asked.ended;
  expect(asked.text).toMatch(/fifteen days[\s\S]*leave\.md/);
});
