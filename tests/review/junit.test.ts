import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readJunit } from "../../src/review/proof/junit.ts";

/** Each was written by the runner of its name, and has lost only its paths and stack frames. */
function report(runner: string): string {
  return readFileSync(new URL(`reports/${runner}.xml`, import.meta.url), "utf8");
}

function outcomesIn(...reports: string[]): Record<string, string> {
  return Object.fromEntries(readJunit(reports).map(({ name, outcome }) => [name, outcome]));
}

const GO = {
  "ex.test/m/a > TestOk": "failed",
  "ex.test/m/a > TestOk/x_y": "passed",
  "ex.test/m/a > TestOk/bad": "failed",
  "ex.test/m/a > TestSkip": "skipped",
};

test.each(
  Object.entries({
    vitest: {
      "v.spec.js > o > same": "passed",
      "v.spec.js > o > same (no. 2 of that name)": "failed",
      "v.spec.js > o > todo": "skipped",
      "v.spec.js > o > skip": "skipped",
      "v.spec.js > o > xf": "passed",
      "w.spec.js": "failed",
    },
    "jest-junit": {
      "o same": "passed",
      "o same (no. 2 of that name)": "failed",
      "o todo": "passed",
      "o skip": "skipped",
      "o xf": "passed",
    },
    node: {
      "outer > in &quot;q&quot; <&> > same": "passed",
      "outer > in &quot;q&quot; <&> > same (no. 2 of that name)": "failed",
      todo: "skipped",
      skip: "skipped",
      "parent > child": "passed",
      empty: "passed",
      "b.test.mjs": "failed",
      "c.test.mjs": "passed",
    },
    pytest: {
      "pytest > test_b": "failed",
      "test_a > test_ok": "passed",
      "test_a > test_bad": "failed",
      "test_a > test_xfail": "skipped",
      "test_a > test_xpass": "passed",
      "test_a > test_rerun_bad": "failed",
      "test_a > test_rerun_ok": "flaky",
      "test_a > test_td": "failed",
    },
    surefire: {
      "ATest > ok": "passed",
      "ATest > bad": "failed",
      "ATest > again": "flaky",
      "ATest > off": "skipped",
      "ATest > rows(int)[1]": "passed",
      "ATest > rows(int)[2]": "passed",
    },
    gotestsum: { ...GO, "ex.test/m/b > TestMain": "failed" },
    "go-junit-report": { ...GO, "ex.test/m/b > [build failed]": "failed" },
  }),
)("the report of %s is read", (runner, expected) => {
  expect(outcomesIn(report(runner))).toEqual(expected);
});

test("a failure keeps its output, escaped or in CDATA", () => {
  const outputs = (runner: string): string => readJunit([report(runner)]).reduce((all, { output }) => all + output, "");
  expect(outputs("node")).toContain("Error: x <b>");
  expect(outputs("go-junit-report")).toContain("undefined: nope");
});

test("tests of one name keep their numbers in whatever order their files end", () => {
  const suite = (name: string, body: string): string =>
    `<testsuite name="${name}"><testcase classname="works" name="works">${body}</testcase></testsuite>`;
  const [a, b] = [suite("a", ""), suite("b", "<failure/>")];
  expect(outcomesIn(b, a)).toEqual(outcomesIn(a, b));
});

test("a report that breaks off, or is none, has no tests", () => {
  const whole = report("vitest");
  expect(readJunit([whole.slice(0, whole.indexOf("<failure")), "", "ok 1", "<testsuites/>"])).toEqual([]);
});

test("a finding from node:test keeps the project's frames, and drops the runner's", () => {
  const own = "Error: no\n    at total (file://cart.js:5:3)";
  const failure = `<failure>${own}\n    at async Test.run (node:internal/test_runner/test:796:25)</failure>`;
  const xml = `<testsuites><testcase name="a"><skipped type="todo" message="true"/>${failure}</testcase></testsuites>`;
  expect(readJunit([xml])[0]?.output).toBe(own);
});
