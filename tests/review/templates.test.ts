import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { scriptedModel, type TestTeam, type TestTeamOptions, testTeam } from "../../src/testing.ts";
import { missing } from "../support/tools.ts";
import { files, TEST } from "./files.ts";

async function template(name: string, model?: TestTeamOptions["model"]): Promise<TestTeam> {
  const running = await testTeam(`examples/${name}/team.yaml`, {}, { model });
  onTestFinished(() => running.stop());
  return running;
}

const PYTHON = `=== FILE: add.py ===\ndef add(a, b):\n    """Adds."""\n    return a + b\n=== FILE: test_add.py ===\n${TEST}`;

test("dev-roles picks the specialist by the request's words, and Python by default", async () => {
  const running = await template("dev-roles");
  const picks = {
    "Write a Java class for a bank account": "java",
    "자바로 계산기를 만들어 줘": "java",
    "Make a sign-up page in HTML": "html",
    "로그인 페이지를 만들어 줘": "html",
    "파이썬으로 소수 판별 함수를 짜 줘": "python",
    "Write a function that validates e-mail addresses": "python",
  };
  for (const [request, agent] of Object.entries(picks))
    expect.soft((await running.ask(request)).agents[1], request).toBe(agent);
});

describe.skipIf(missing("bwrap") || missing("python3"))("with a sandbox", { timeout: 120_000 }, () => {
  test("dev-large delivers the one draft that passes", async () => {
    const items = [{ number: 1, met: true, reason: "It adds." }];
    const running = await template("dev-large", {
      quick: scriptedModel([PYTHON]),
      "quick-tests": scriptedModel([{ data: { items } }]),
    });
    const result = await running.ask("Write a function that adds two numbers");
    expect(result).toMatchObject({ review: "passed", verdicts: [{ worker: "quick", reviewer: "quick-tests" }] });
  });

  test.each([
    ["dev", "critic", ["emails.py", "test_emails.py"], "test_emails.py:14"],
    ["dev-roles", "critic", ["index.html"], "Duplicate ID"],
    ["dev-large", "careful-tests", ["median.py", "test_median.py"], "strength: rejected"],
  ])("%s finds its sample's fault with no model", async (name, to, names, finding) => {
    const texts = names.map((file) => [file, readFileSync(`examples/${name}/sample/${file}`, "utf8")]);
    const result = await (await template(name)).ask({ text: "", files: files(Object.fromEntries(texts)) }, { to });
    expect(result).toMatchObject({ review: "rejected", text: expect.stringContaining(finding) });
  });
});
