// The commands of docs/evals.md, as they are written there.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readCases } from "../../src/team/eval/cases.ts";
import { loadTeam } from "../../src/team/load.ts";
import { cli } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";

const PAGE = readFileSync("docs/evals.md", "utf8");

test("the manual leads from a wrong answer to a passing case that needs no model", { timeout: 180_000 }, async () => {
  const server = await modelServer(({ messages }) => /A refund takes \d+ days\./.exec(messages[0].content)![0]);
  const dir = folder();
  const port = await freePorts();
  const instruct = (days: number) => {
    const writer = { role: "assistant", instruction: `A refund takes ${days} days.` };
    const model = { ...server.model, key: "${MODEL_KEY}" };
    writeFileSync(join(dir, "team.yaml"), stringify(teamFile({ writer }, { port, model })));
  };
  const commands = [...PAGE.matchAll(/^a2a-team (.+)$/gm)].map(([, line]) => line!);
  const known: Record<string, string> = {};
  async function next(env: Record<string, string> = { MODEL_KEY: "the-key-of-the-model" }) {
    const [line = "", file] = commands.shift()!.split(" > ");
    const words = line.match(/"[^"]*"|\S+/g)!.map((word) => known[word] ?? word.replaceAll('"', ""));
    const { code, stdout, stderr } = await cli(dir, words, env);
    expect(code, stdout + stderr).toBe(0);
    if (file) writeFileSync(join(dir, file), stdout);
    known.RUN = /run (\S+)$/m.exec(stderr)?.[1] ?? known.RUN!;
    known.STEP = /^step (\S+)/m.exec(stdout)?.[1] ?? known.STEP!;
    return stdout;
  }

  instruct(50);
  expect(await next()).toContain("50 days");
  expect(await next()).toMatch(
    /^step \d+ · writer · openai\/scripted · \d+ tokens in, 5 out · \$.*\nsystem:\n {2}A refund takes 50/,
  );
  instruct(5);
  expect(await next()).toContain("takes 5 days");
  expect(await next()).toContain('- "5"');
  expect(await next()).toContain("1 passed, 0 failed");
  expect(await next({})).toContain("1 passed, 0 failed");
  expect([commands, server.requests.length]).toEqual([[], 3]);

  instruct(7);
  const changed = await cli(dir, ["eval", "refund.yaml", "--replay", "recordings", "--junit", "out/r.xml", "--json"]);
  expect([changed.code, changed.json.passed, changed.json.failed]).toEqual([1, 0, 1]);
  expect(changed.json.cases[0].failures[0].got).toMatch(
    /\n- system: A refund takes 5 .*\n\+ system: A refund takes 7 /,
  );
  expect(readFileSync(join(dir, "out/r.xml"), "utf8")).toContain('<failure message="replay">');
  expect((await cli(dir, ["show", changed.json.cases[0].run])).stdout).toContain(
    "writer: generate (recording_missing)",
  );
});

test("the manual's cases are valid, and a fault in a case is given with its line", async () => {
  const dir = folder({
    "team.yaml": teamFile({ helper: { role: "assistant" } }),
    "good.yaml": /```yaml\n([\s\S]*?)```/.exec(PAGE)![1]!,
    "key.yaml": "cases:\n  - text: Hi\n    expect: { contain: x }\n",
    "names.yaml": "cases:\n  - text: Hi\n    to: helpr\n    as: kim\n    files: [gone.txt]\n  - name: Empty\n",
  });
  const team = await loadTeam(join(dir, "team.yaml"));
  const read = (name: string) => () => readCases(join(dir, name), team);
  expect(read("good.yaml")().map(({ turns }) => turns.length)).toEqual([1, 2]);
  expect(read("key.yaml")).toThrow(/key\.yaml:3:15: .*Unknown key "contain".*contains/);
  expect(read("names.yaml")).toThrow(
    /:3:9: .*no agent "helpr".*\n.*:4:9: .*no client "kim".*\n.*:5:13: .*gone\.txt.*\n.*:6:5: .*nothing to send/,
  );
  expect(read("absent.yaml")).toThrow(/absent\.yaml cannot be read/);
});
