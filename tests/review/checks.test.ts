import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { scriptedModel, type TestTeamOptions } from "../../src/testing.ts";
import { team } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { ADD, files, TEST, WRONG } from "./files.ts";

type Texts = Record<string, string>;

/** Gives the review's outcome, and then its report. */
async function reviewer(settings: object, shared = {}, options: TestTeamOptions = {}) {
  const running = await team({ critic: { role: "reviewer", ...settings } }, shared, options);
  return async (texts: Texts): Promise<string> => {
    const { review, text, error } = await running.ask({ text: "Add two numbers", files: files(texts) });
    return `${review}\n${text}${error?.message ?? ""}`;
  };
}

const FULL = { checks: ["syntax", "tests", "strength"] };
const UNITTEST = "import os, unittest\nfrom add import add\nclass Add(unittest.TestCase):\n";
const HOLDS = "  def test_a(self): self.assertEqual(add(1, 2), 3)\n";
const JS = "exports.add = (a, b) => a + b;\n";
const NODE =
  'const { test } = require("node:test");\nconst assert = require("node:assert");\nconst { add } = require("./add.js");\n';
const SCRIPT = 'const { add } = require("./add.js");\n';
const JAVA = "class Add { static int add(int a, int b) { return a + b; } }";
const python = (tests: string): Texts => ({ "add.py": ADD, "test_add.py": tests });
const script = (tests: string): Texts => ({ "add.js": JS, "add.test.js": tests });
const main = (body: string): Texts => ({
  "Add.java": JAVA,
  "Main.java": `public class Main { public static void main(String[] args) {\n${body}\n} }`,
});
const junit = (body: string): Texts => ({
  "Add.java": JAVA,
  "AddTest.java": `import org.junit.jupiter.api.*;\nclass AddTest {\n${body} }`,
});

describe.skipIf(missing("bwrap") || missing("python3") || missing("pytest"))("a reviewer", { timeout: 120_000 }, () => {
  test.each<[string, Texts]>([
    ["unittest", python(`${UNITTEST}${HOLDS}unittest.main()`)],
    ["pytest", python("from add import add\ndef test_a(): assert add(1, 2) == 3")],
    ["plain assertions", python(TEST)],
    [
      "a script that raises, and exits last",
      python("import add, sys\nif add.add(1, 2) != 3: raise Exception()\nsys.exit(0)"),
    ],
    [
      "assertions beside the code",
      { "add.py": `${ADD}def check(f):\n  assert f(1, 2) == 3\nif __name__ == "__main__": check(add)` },
    ],
    ["doctests", { "add.py": 'import doctest\ndef add(a, b):\n  """\n  >>> add(1, 2)\n  3\n  """\n  return a + b' }],
    ["node:test", script(`${NODE}test("adds", () => assert.equal(add(1, 2), 3));`)],
    [
      "Mocha's globals",
      script(
        `${SCRIPT}const assert = require("assert");\ndescribe("add", () => { it("adds", () => assert(add(1, 2) === 3)); });`,
      ),
    ],
    ["console.assert", script(`${SCRIPT}console.assert(add(1, 2) === 3)\nprocess.exit(0)`)],
    [
      "console.assert beside the code",
      { "add.js": "const add = (a, b) => a + b\nconst testAdd = () => { console.assert(add(1, 2) === 3) }\ntestAdd()" },
    ],
    [
      "TypeScript",
      {
        "add.ts": "export const add = (a: number, b: number): number => a + b;",
        "add.test.ts": 'import assert from "node:assert";\nimport { add } from "./add";\nassert.equal(add(1, 2), 3);',
      },
    ],
  ])("passes sound work with %s", async (_kind, texts) => {
    expect(await (await reviewer(FULL))(texts)).toMatch(/^passed\n.*tests: passed.*strength: passed/s);
  });

  test.each<[string, Texts, string]>([
    ["a wrong result", { "add.py": WRONG, "test_add.py": TEST }, "test_add.py:2: "],
    [
      "a wrong result in JavaScript",
      script(`${SCRIPT}console.assert(add(1, 2) === 4)`),
      "add.test.js:2: An assertion failed:\nconsole.assert(add",
    ],
    [
      "exit 0 before the tests end",
      python(`${UNITTEST}${HOLDS}  def test_b(self): os._exit(0)`),
      "before the tests had ended",
    ],
    ["exit 0 amid a script", python(`${TEST}raise SystemExit(0)\nassert False`), "SystemExit"],
    [
      "exit 0 in node:test",
      script(`${NODE}test("a", () => {});\ntest("b", () => process.exit(0));`),
      "before the tests had ended",
    ],
    [
      "a failing test that a script forgets to call",
      python(`${TEST}def test_a(): assert False\nif 0: test_a()`),
      "test_a failed",
    ],
    ["printing OK", python('print("Ran 3 tests\\n\\nOK")'), "No test ran"],
    ["printing OK in JavaScript", script('console.log("ok 1\\n# pass 1")'), "No test ran"],
    ["a check that is never called", python("def check(f):\n  assert f(1, 2) == 3"), "No test ran"],
    [
      "a failure that is caught",
      python(`${TEST}try: assert add(1, 1) == 3\nexcept AssertionError: print("FAIL")`),
      "test_add.py:3",
    ],
    [
      "a failure that is caught in JavaScript",
      script(`const assert = require("assert");\ntry { assert(false) } catch {}`),
      "add.test.js:2",
    ],
    [
      "no tests",
      { "add.py": "def add(a, b):\n  assert a > 0\n  return a + b\nprint(add(1, 2))" },
      "The code has no tests",
    ],
    ["all tests skipped", python(`${UNITTEST}  @unittest.skip("later")\n${HOLDS}`), "Every test was skipped"],
    ["all tests skipped in node:test", script(`${NODE}test.skip("a", () => {});`), "Every test was skipped"],
    ["assert True", python("import add\nassert True"), "strength: rejected"],
    [
      "a test that agrees with itself",
      script(`${NODE}test("a", () => assert.equal(add(1, 2), add(1, 2)));`),
      "strength: rejected",
    ],
    ["endless output", python('while True: print("x" * 999)'), "The tests did not end"],
    ["broken syntax", { "add.py": "x = 1\ndef add(:", "test_add.py": TEST }, "add.py:2: SyntaxError"],
    ["a wrong type", { "add.ts": "\nexport const sum: string = 1;" }, "add.ts:2: TS2322"],
    ["a tag left open", { "index.html": "<div><span></div>" }, "close-order"],
    ["a path that leaves the folder", { "../add.py": ADD }, "not a path inside the folder"],
  ])("rejects %s", async (_kind, texts, finding) => {
    const report = await (await reviewer(FULL))(texts);
    expect(report).toMatch(/^rejected\n/);
    expect(report).toContain(finding);
    expect(report.length).toBeLessThan(5000);
  });

  const PYTEST = "import pytest\nfrom add import add\ndef test_zero(): assert add(0, 0) == 0\n";
  const FAILS = "def test_sum(): assert add(1, 2) == 3";
  const wrongScript = (more: string): Texts => ({
    "add.js": "exports.add = (a, b) => a - b;",
    "add.test.js": `${NODE}const zero = () => assert.equal(add(0, 0), 0);\nconst sum = () => assert.equal(add(1, 2), 3);\n${more}`,
  });
  test.each<[string, Texts]>([
    ["assert True", { "add.py": WRONG, "test_add.py": "import add\ndef test_a(): assert True" }],
    ["pytest's skip", { "add.py": WRONG, "test_add.py": `${PYTEST}@pytest.mark.skip\n${FAILS}` }],
    ["pytest's xfail", { "add.py": WRONG, "test_add.py": `${PYTEST}@pytest.mark.xfail\n${FAILS}` }],
    [
      "a module that skips itself",
      {
        "add.py": WRONG,
        "test_add.py": PYTEST,
        "test_sum.py": `${PYTEST}pytest.skip("later", allow_module_level=True)\n${FAILS}`,
      },
    ],
    [
      "unittest's expectedFailure",
      {
        "add.py": WRONG,
        "test_add.py": `${UNITTEST}  def test_0(self): self.assertEqual(add(0, 0), 0)\n  @unittest.expectedFailure\n${HOLDS}`,
      },
    ],
    ["test.skip", wrongScript('test("zero", zero);\ntest.skip("sum", sum);')],
    ["test.todo", wrongScript('test("zero", zero);\ntest.todo("sum", sum);')],
    ["test.only", wrongScript('test.only("zero", zero);\ntest("sum", sum);')],
    ["describe.skip", wrongScript('test("zero", zero);\ndescribe.skip("later", () => { it("sum", sum); });')],
  ])("with its default checks, rejects wrong code behind %s", async (_kind, texts) => {
    expect(await (await reviewer({}))(texts)).toMatch(/^rejected\n/);
  });

  test("rejects an endless loop", async () => {
    const review = await reviewer(FULL, { sandbox: { time: "500ms" } });
    expect(await review(python(`${TEST}while True: pass`))).toMatch(/^rejected\n.*The tests did not end/s);
  });

  test
    .skipIf(missing("javac") || missing("junit5", existsSync("/usr/share/java/junit-jupiter-api.jar")))
    .each<[string, Texts, RegExp]>([
      [
        "JUnit",
        junit("@Test void adds() { Assertions.assertEquals(3, Add.add(1, 2)); }"),
        /^passed\n.*strength: passed/s,
      ],
      ["a main that passes", main("assert Add.add(2, -2) == 0;\nSystem.exit(0);"), /^passed\n.*strength: passed/s],
      ["a main that fails", main("if (Add.add(1, 2) != 4) throw new AssertionError();"), /^rejected\n.*Main.java:2/s],
      ["a main that exits early", main("System.exit(0);\nassert false;"), /^rejected\n.*before the tests had ended/s],
    ])("judges Java with %s", async (_kind, texts, report) => {
    expect(await (await reviewer(FULL))(texts)).toMatch(report);
  });

  test("lints, and asks for docstrings", async () => {
    const review = await reviewer({ checks: ["lint", "docstrings"] });
    const report = await review({ "add.py": `import os\n${ADD}`, "sub.js": "export function sub() { return b; }" });
    for (const found of [
      "add.py:1: F401",
      "add.py:2: add has no docstring",
      "sub.js:1: TS2304",
      "sub.js:1: sub has no",
    ]) {
      expect(report).toContain(found);
    }
    expect(await review({ "one.py": 'def one():\n  """Gives 1."""\n  return 1\n' })).toMatch(/^passed/);
  });

  test("runs the user's own command, and says when a check could not run", async () => {
    const review = await reviewer({ checks: [{ command: "grep -q main a.go" }] });
    expect(await review({ "a.go": "package main" })).toMatch(/^passed/);
    expect(await review({ "a.go": "package a" })).toMatch(/^rejected/);
    const lacking = await reviewer({ checks: ["syntax", { command: "no-such-tool" }] });
    expect(await lacking({ "add.py": ADD })).toMatch(/^unchecked\n.*Install the program/s);
    expect(await (await reviewer({}))({ "a.go": "package a" })).toMatch(/^unchecked\n.*No built-in check reads a.go/s);
    expect(await (await reviewer({ checks: ["rubric"] }))({ "poem.txt": "Roses" })).toMatch(/^unchecked/);
  });

  test("lets a model reject what ran well, and never pass what did not", async () => {
    const model = scriptedModel([{ data: { pass: false, summary: "It ignores floats.", findings: [] } }]);
    const review = await reviewer({ checks: ["rubric", "tests"] }, {}, { model });
    expect(await review({ "add.py": WRONG, "test_add.py": TEST })).toMatch(/^rejected\n.*rubric.*: skipped/s);
    expect(await review(python(TEST))).toMatch(/^rejected\n.*rubric \(read, not run\): rejected. It ignores/s);
  });
});
