import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { accessibilityFaults, noBrowser, visit } from "../support/browser.ts";
import { sparePort } from "../support/services.ts";
import { folder, rpc } from "../support/teams.ts";
import { noPostgres, servers } from "./backends.ts";

const running = servers();
const run = promisify(execFile);

/** The example beside the built package, as in the repository, so that installing it changes nothing here. */
function stagedExample(): string {
  const root = folder();
  const { scripts, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));
  writeFileSync(join(root, "package.json"), JSON.stringify(manifest));
  const filter = (path: string) => !/node_modules|\.next$|\.env|package-lock/.test(path);
  for (const path of ["dist", "examples/nextjs"]) cpSync(path, join(root, path), { recursive: true, filter });
  return join(root, "examples/nextjs");
}

test.skipIf(noPostgres || noBrowser)("the Next.js example builds and answers", { timeout: 420_000 }, async () => {
  const cwd = stagedExample();
  const next = join(cwd, "node_modules/next/dist/bin/next");
  const secret = crypto.randomUUID();
  const base = { ...process.env, NODE_ENV: "production" };
  await run("npm", ["install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd });
  await run(process.execPath, [next, "build"], { cwd, env: base }).catch((error) => expect.fail(error.stdout + error));

  const port = await sparePort();
  const url = `http://127.0.0.1:${port}`;
  const env = { ...base, DATABASE_URL: running.postgres.url, A2A_TEAM_SECRET: secret };
  const serve = async () => {
    const args = [next, "start", "-H", "127.0.0.1", "-p", String(port)];
    const server = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "ignore", "inherit"] });
    const exited = once(server, "exit");
    const kill = async () => void (server.kill("SIGKILL") && (await exited));
    onTestFinished(kill);
    await expect.poll(() => fetch(`${url}/api/agent/health`).then(({ status }) => status)).toBe(200);
    return kill;
  };
  const kill = await serve();

  const { page, errors } = await visit(url);
  const say = async (text: string) => {
    await page.getByLabel("Message").fill(text);
    await page.getByRole("button", { name: "Send" }).click();
  };
  await say("주문 1001 어디쯤인가요?");
  await page.getByText("Order 1001 has shipped.").waitFor();
  await say("And my other order?");
  await page.getByText("What is your order number?").waitFor();
  expect(errors).toEqual([]);
  expect(await accessibilityFaults(page)).toEqual([]);

  await kill();
  await serve();
  await page.reload();
  await page.getByText("What is your order number?").waitFor();
  await say("1002");
  await page.getByText("Order 1002 is being packed.").waitFor();

  const id = new URL(page.url()).searchParams.get("run");
  expect((await rpc(`${url}/api/agent`, "GetTask", { id })).status).toBe(401);
  expect((await rpc(`${url}/api/agent`, "GetTask", { id }, { cookie: "visitor=another" })).error.code).toBe(-32001);
  expect(await page.content()).not.toContain(secret);
  expect(existsSync(join(cwd, ".a2a-team"))).toBe(false);
});
