// Prepares what compose.yaml runs: passwords in .env, and each agent's slice of the team in deploy/slices/.
// Run it again after a change to deploy/team.yaml. Passwords and keys that exist are kept.

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { parse as parseEnv } from "dotenv";
import { parse as parseYaml } from "yaml";

const read = (path) => readFileSync(path, "utf8");

appendFileSync(".env", "", { mode: 0o600 });
const variables = parseEnv(read(".env"));
const required = new Set([...read("compose.yaml").matchAll(/\$\{(\w+):\?/g)].map(([, name]) => name));
// The containers run as the account that owns the slices, since no other may read a key.
const owner = `${process.getuid?.() ?? 1000}:${process.getgid?.() ?? 1000}`;
const added = [...required]
  .filter((name) => !variables[name])
  .map((name) => `\n${name}=${name === "AGENT_USER" ? owner : randomBytes(32).toString("hex")}`);
if (added.length > 0) appendFileSync(".env", `${added.join("")}\n`);

for (const agent of Object.keys(parseYaml(read("deploy/team.yaml")).agents)) {
  const command = ["dist/cli.js", "export", agent, `deploy/slices/${agent}`, "-f", "deploy/team.yaml", "--force"];
  const options = { env: { ...variables, ...process.env }, stdio: "pipe", encoding: "utf8" };
  execFileSync(process.execPath, command, options);
  console.log(`deploy/slices/${agent}`);
}
