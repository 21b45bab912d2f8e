import { execFile, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { ALICE, LEAVE, openOffice } from "../doors/office.ts";
import { running } from "../support/cli.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { exercise, FILE } from "./exercise.ts";

const ENVIRONMENTS = process.env.TEST_A2A_PYTHON ?? "";
const BINDINGS = ["JSONRPC", "HTTP+JSON", "GRPC"];
const absent = missing("the Python clients (see .ci/needs/interop.sh)", existsSync(ENVIRONMENTS));

// `describe.for` forgets a `skipIf` before it, and `each` does not.
describe.skipIf(absent).each(["1", "0_3"])("Python a2a-sdk %s", (version) => {
  const python = join(ENVIRONMENTS, `sdk_${version}`, "bin", "python");
  const script = (name: string): string => join(import.meta.dirname, "python", `${name}_${version}.py`);

  test("its client calls our agent", async () => {
    const port = await freePorts(2);
    const agent = { run: join(import.meta.dirname, "echo.ts"), port, grpc_port: port + 1 };
    await running(folder({ "team.yaml": teamFile({ echo: agent }) }), ["serve", "echo"]);
    const bindings = version === "1" ? BINDINGS : BINDINGS.slice(0, 2);
    const { stdout } = await promisify(execFile)(python, [script("client"), `http://127.0.0.1:${port}`, ...bindings]);
    const expected = {
      ...{ sent: "echo: 안녕", file: [FILE.name, FILE.mediaType, FILE.bytes.toString("hex")], streamed: "echo: hi" },
      ...{ question: "Which city?", answered: "city: Busan", canceled: true },
    };
    expect(JSON.parse(stdout)).toEqual(Object.fromEntries(bindings.map((binding) => [binding, expected])));
  });

  test("a team calls its agent", async () => {
    const agent = spawn(python, [script("agent")], { stdio: ["ignore", "pipe", "inherit"] });
    onTestFinished(() => void agent.kill("SIGKILL"));
    let printed = "";
    agent.stdout.on("data", (chunk) => {
      printed += chunk;
    });
    await expect.poll(() => printed).toContain("\n");
    const url = printed.trim();
    for (const binding of BINDINGS) {
      // Outside JSON-RPC, the 0.3 SDK takes a file's bytes for base64 text, and fails on any others.
      const files = version === "1" || binding === "JSONRPC" ? [FILE] : [];
      await exercise(`${url}/${binding}`, () => printed.split("canceled").length, files);
    }
  });
});

test.skipIf(absent)(
  "Python's MCP and OpenAI clients get a cited answer, follow up, and meet an approval and an error",
  async () => {
    const { url, paid } = await openOffice();
    const script = join(import.meta.dirname, "python", "doors.py");
    const { stdout } = await promisify(execFile)(join(ENVIRONMENTS, "sdk_1", "bin", "python"), [
      script,
      url,
      ALICE,
      LEAVE,
    ]);
    const told = [/18 days[\s\S]*leave\.md/, /> leave\.md/, /^Refunded 1\.$/, /The desk is closed/];
    expect(JSON.parse(stdout)).toEqual(Array(4).fill(told.map((text) => expect.stringMatching(text))));
    expect(paid()).toHaveLength(4);
  },
);
