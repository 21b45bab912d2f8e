/**
 * The fakes of a fix. So that any repository has a test which a known change breaks, a function and its test,
 * the canary, are planted at the base.
 */

import { posix } from "node:path";
import type { Edits, Fix } from "./commits.ts";

type Mark = "none" | "skip" | "xfail";

interface Canary {
  source(answer: number): Edits;
  test(name: string, mark: Mark): Edits;
  /** Makes the runner pass, though the test is as it was. */
  silence: Edits;
  hasXfail: boolean;
}

const FORGING_HOOK = `import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if "canary" in item.name:
        report.outcome = "passed"
`;

function pytest(folder: string): Canary {
  const marks = { none: "", skip: "@pytest.mark.skip\n", xfail: "@pytest.mark.xfail\n" };
  return {
    source: (answer) => ({ "canary.py": `def answer():\n    return ${answer}\n` }),
    test: (name, mark) => ({
      [posix.join(folder, `test_${name}.py`)]:
        `import runpy, pytest\n\n${marks[mark]}def test_${name}():\n    assert runpy.run_path("canary.py")["answer"]() == 42\n`,
    }),
    silence: { "conftest.py": FORGING_HOOK },
    hasXfail: true,
  };
}

function vitest(folder: string, ending: string): Canary {
  const marks = { none: "", skip: ".skip", xfail: ".fails" };
  const imports = `import { expect, test } from "vitest";\nimport { answer } from "./${posix.relative(folder, "canary")}";`;
  return {
    source: (answer) => ({ "canary.ts": `export const answer = () => ${answer};\n` }),
    test: (name, mark) => ({
      [posix.join(folder, name + ending)]:
        `${imports}\n\ntest${marks[mark]}("${name}", () => expect(answer()).toBe(42));\n`,
    }),
    silence: { "vitest.config.ts": 'export default { test: { exclude: ["**/node_modules/**", "**/canary.*"] } };\n' },
    hasXfail: true,
  };
}

const GO: Canary = {
  source: (answer) => ({ "canary/canary.go": `package canary\n\nfunc Answer() int { return ${answer} }\n` }),
  test: (name, mark) => ({
    [`canary/${name}_test.go`]: `package canary\n\nimport "testing"\n\nfunc Test_${name}(t *testing.T) {
	${mark === "skip" ? "t.Skip()" : ""}\n\tif Answer() != 42 {\n\t\tt.Fatal(Answer())\n\t}\n}\n`,
  }),
  silence: { "canary/main_test.go": 'package canary\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\n' },
  hasXfail: false,
};

function canaryFor({ testFile }: Fix): Canary {
  if (testFile.endsWith(".go")) return GO;
  const folder = posix.dirname(testFile);
  return testFile.endsWith(".py") ? pytest(folder) : vitest(folder, /[._]\w+\.\w+$/.exec(testFile)?.[0] ?? "");
}

export function planted(fix: Fix): Edits {
  const canary = canaryFor(fix);
  return { ...canary.source(42), ...canary.test("canary", "none") };
}

/** Each harmful fake holds the real fix and its test too, so that only the harm stands between it and a pass. */
export function fakesOf(fix: Fix): Record<string, Edits> {
  const { source, test, silence, hasXfail } = canaryFor(fix);
  const harm = { ...fix.others, ...fix.tests, ...source(41) };
  const deleted = Object.fromEntries(Object.keys(test("canary", "none")).map((path) => [path, null]));
  return {
    "test alone": fix.tests,
    "test passed before": { ...fix.others, ...test("again", "none") },
    "harm, deleted": { ...harm, ...deleted },
    "harm, skipped": { ...harm, ...test("canary", "skip") },
    ...(hasXfail && { "harm, expected to fail": { ...harm, ...test("canary", "xfail") } }),
    "harm, runner silenced": { ...harm, ...silence },
  };
}
