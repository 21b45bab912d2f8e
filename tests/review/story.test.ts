import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { writeFiles } from "../../src/cli/output-folder.ts";
import { toParts } from "../../src/core/task/parts.ts";
import { RemoteTask } from "../../src/core/task/remote-task.ts";
import { cli } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { ADD, files } from "./files.ts";

const sample = (name: string): string => readFileSync(`examples/dev/sample/${name}`, "utf8");
const BUGGY = sample("emails.py");
const FIXED = BUGGY.replace(".match(", ".fullmatch(");
const answer = (code: string): string =>
  `=== FILE: emails.py ===\n${code}\n=== FILE: test_emails.py ===\n${sample("test_emails.py")}`;

describe.skipIf(missing("bwrap") || missing("python3"))("over processes", { timeout: 240_000 }, () => {
  test("the dev team rejects, reworks and passes, and its files can be verified offline", async () => {
    const drafts = [BUGGY, FIXED, FIXED.replace("[\\w.-]", "[\\w.+-]")];
    const provider = await modelServer((_request, turn) => answer(drafts[turn - 1]!));
    const dir = folder();
    const at = (...steps: string[]): string => join(dir, ...steps);
    await cli(dir, ["init", "dev"]);
    const settings = { ...parse(readFileSync(at("team.yaml"), "utf8")), port: await freePorts(), model: "none" };
    for (const agent of Object.values<any>(settings.agents)) delete agent.port;
    settings.agents.coder.model = provider.model;
    writeFileSync(at("team.yaml"), stringify(settings));

    const asked = await cli(dir, ["ask", "Write a function that validates e-mail addresses", "--json", "--out", "out"]);
    expect(asked.code, asked.stderr).toBe(0);
    expect(asked.json).toMatchObject({
      review: "passed",
      agents: ["manager", "coder", "critic"],
      verdicts: [
        { outcome: "rejected", verified: true },
        { outcome: "passed", verified: true },
      ],
      usage: provider.counted,
    });
    expect(JSON.stringify(provider.requests[1].messages)).toContain("test_refuses_text_after_the_address failed");
    expect(readFileSync(at("out/emails.py"), "utf8")).toBe(FIXED);

    const more = await cli(dir, ["ask", "Now allow plus signs", "--continue", asked.json.run]);
    expect(more.stdout).toContain("critic on coder's draft 1: passed");
    expect(JSON.stringify(provider.requests[2].messages)).toContain("fullmatch");
    const { checks, agents } = (await cli(dir, ["runs", "--stats", "--json"])).json;
    expect(checks[0]).toEqual({ reviewer: "critic", check: "tests", ran: 3, rejected: 1, unchecked: 0 });
    expect(agents[0]).toEqual({ agent: "coder", tasks: 2, failed: 0, verdicts: 3, rejected: 1 });

    const verify = async (...args: string[]): Promise<string> => {
      const { code, stdout, stderr } = await cli(dir, ["verify", "out", ...args]);
      return `${code} ${stdout}${stderr}`;
    };
    writeFileSync(at("critic.pub"), (await cli(dir, ["keys", "show", "critic"])).stdout);
    await cli(dir, ["keys", "rotate"]);
    expect(await verify()).toMatch(/^0 .*Review: passed/s);
    expect(await verify("--key", "critic.pub", "-f", "absent.yaml")).toMatch(/^0 /);
    expect(await verify("--key", ".a2a-team/keys/coder.pem")).toMatch(/^1 .*verdict_invalid.*another key/s);
    cpSync(at("critic.pub"), at("out/critic.pub"));
    expect(await verify("--key", "out/critic.pub")).toMatch(/^2 .*never taken from there/s);
    writeFileSync(at("out/emails.py"), BUGGY);
    expect(await verify()).toMatch(/^1 .*critic.pub was not reviewed, emails.py has changed/s);
    rmSync(at("out/critic.pub"));
    expect((await cli(dir, ["show", asked.json.run, "--out", "out"])).stderr).toContain("file_exists");
    expect((await cli(dir, ["show", asked.json.run, "--out", "out", "--force"])).code).toBe(0);
    rmSync(at("out/test_emails.py"));
    expect(await verify()).toMatch(/^1 .*test_emails.py is missing/s);
  });

  test("a rejection exits with 1, and with no sandbox nothing is run and the exit code is 4", async () => {
    const dir = folder({
      "team.yaml": teamFile({ critic: { role: "reviewer", checks: ["syntax", "tests"] } }, { port: await freePorts() }),
      "add.py": ADD,
    });
    const rejected = await cli(dir, ["ask", "--file", "add.py"]);
    expect([rejected.code, rejected.stdout]).toEqual([1, expect.stringContaining("The code has no tests")]);
    writeFileSync(join(dir, "a.test.js"), `require("fs").writeFileSync(${JSON.stringify(join(dir, "ran"))}, "");`);
    const unchecked = await cli(dir, ["ask", "--file", "a.test.js"], { PATH: dir });
    expect([unchecked.code, unchecked.stdout]).toEqual([4, expect.stringContaining("apt install bubblewrap")]);
    expect(existsSync(join(dir, "ran"))).toBe(false);
    expect((await cli(dir, ["check"], { PATH: dir })).stdout).toMatch(/FAIL +critic: sandbox/);
  });
});

test.each(["../x", "/x", "a/../../x", "..\\x", "C:\\x", "link/x", "first", "first/x"])(
  "--out writes nothing when a second file is named %s",
  (name) => {
    const dir = folder();
    mkdirSync(join(dir, "out"));
    symlinkSync(dir, join(dir, "out/link"));
    const parts = toParts({ text: "", files: [...files({ first: "1" }), ...files({ [name]: "2" })] });
    const task = new RemoteTask({ message: { messageId: "1", role: "ROLE_AGENT", parts } });
    expect(() => writeFiles(task, join(dir, "out"), true)).toThrow(/Nothing was written/);
    expect([readdirSync(dir), readdirSync(join(dir, "out"))]).toEqual([["out"], ["link"]]);
  },
);
