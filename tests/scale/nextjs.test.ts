import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { lines, pdf } from "../documents/files.ts";
import { accessibilityFaults, noBrowser, visit } from "../support/browser.ts";
import { npmEnvironment } from "../support/npm.ts";
import { sparePort } from "../support/services.ts";
import { folder, rpc, userMessage } from "../support/teams.ts";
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

/** Makes the output standalone, and adds a route whose team reads documents and keeps its tasks in SQLite. */
function addDocumentsRoute(app: string): void {
  const config = readFileSync(join(app, "next.config.ts"), "utf8");
  const standalone = config.replace("default {", 'default { output: "standalone",');
  writeFileSync(
    join(app, "next.config.ts"),
    standalone.replace("Includes: {", 'Includes: { "/api/docs": ["./docs/*"],'),
  );
  for (const name of ["docs", "app/api/docs"]) mkdirSync(join(app, name));
  writeFileSync(join(app, "docs/team.yaml"), "{ version: 1, name: docs, agents: { docs: { role: docs } } }");
  writeFileSync(
    join(app, "app/api/docs/route.ts"),
    `import { embedTeam } from "a2a-team";
    export const POST = embedTeam("docs/team.yaml").handler({ path: "/api/docs", identify: async () => "reader" });`,
  );
}

test.skipIf(noPostgres || noBrowser)(
  "the Next.js example runs from its traced files alone",
  { timeout: 420_000 },
  async () => {
    const cwd = stagedExample();
    addDocumentsRoute(cwd);
    const next = join(cwd, "node_modules/next/dist/bin/next");
    const secret = crypto.randomUUID();
    const base = { ...process.env, NODE_ENV: "production" };
    await run("npm", ["install", "--ignore-scripts"], { cwd, env: npmEnvironment });
    await run(process.execPath, [next, "build"], { cwd, env: base }).catch((error) =>
      expect.fail(error.stdout + error),
    );
    // Away from the project, whose node_modules would supply whatever was not traced.
    const deployed = join(folder(), "app");
    renameSync(join(cwd, ".next/standalone"), deployed);
    renameSync(join(cwd, ".next/static"), join(deployed, ".next/static"));

    const port = await sparePort();
    const url = `http://127.0.0.1:${port}`;
    const env = {
      ...base,
      DATABASE_URL: running.postgres.url,
      A2A_TEAM_SECRET: secret,
      HOSTNAME: "127.0.0.1",
      PORT: String(port),
    };
    const serve = async () => {
      const server = spawn(process.execPath, ["server.js"], {
        cwd: deployed,
        env,
        stdio: ["ignore", "ignore", "inherit"],
      });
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
    await page.getByText("[1] Order book, row 1").waitFor();
    await say("Cancel it");
    await page.getByRole("alert").getByText("Order 1001 has shipped, and cannot be canceled.").waitFor();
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

    await say("Cancel it");
    await page.getByRole("button", { name: "Approve" }).click();
    await page.getByText("Order 1002 is canceled.").waitFor();

    const { messages } = JSON.parse(await page.evaluate("sessionStorage.chat"));
    const id = messages.at(-1).metadata.run;
    expect((await rpc(`${url}/api/agent`, "GetTask", { id })).status).toBe(401);
    expect((await rpc(`${url}/api/agent`, "GetTask", { id }, { cookie: "visitor=another" })).error.code).toBe(-32001);
    expect(await page.content()).not.toContain(secret);
    expect(existsSync(join(deployed, ".a2a-team"))).toBe(false);

    const raw = pdf([lines("출장비는 실비로 정산한다.")]).toString("base64");
    const parts = [{ text: "출장비 정산" }, { raw, filename: "travel.pdf", mediaType: "application/pdf" }];
    const answer = await rpc(`${url}/api/docs`, "SendMessage", { message: userMessage("", { parts }) });
    expect(JSON.stringify(answer)).toContain("실비로 정산한다");
  },
);
