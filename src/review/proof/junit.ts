/** Reads JUnit XML, a format with no standard, as the common runners write it. */

import { DomUtils, parseDocument } from "htmlparser2";
import { clipped } from "../../core/tools/results.ts";
import { MAX_MESSAGE_CHARS } from "../report.ts";

type Element = ReturnType<typeof DomUtils.findAll>[number];
type Parent = Pick<Element, "children">;

/** `flaky` is a test that its runner tried again, and that then passed. */
export type TestOutcome = "passed" | "failed" | "skipped" | "flaky";

export interface TestResult {
  /** Names the same test in every run, and no other. */
  name: string;
  outcome: TestOutcome;
  /** What it printed, if it did not pass. */
  output: string;
}

interface Case extends TestResult {
  suite: string;
  /** A runner whose tests have names of their own, so that a name which comes again is another try. */
  runner: "pytest" | "go" | undefined;
}

export const SEPARATOR = " > ";

function childrenOf({ children }: Parent, ...names: string[]): Element[] {
  return children.filter((child): child is Element => DomUtils.isTag(child) && names.includes(child.name));
}

function outcomeOf(test: Element): TestOutcome {
  const has = (...names: string[]): boolean => childrenOf(test, ...names).length > 0;
  // node:test gives a todo that throws both marks.
  if (has("skipped") || /^(notrun|skipped|disabled)$/.test(test.attribs.status ?? "")) return "skipped";
  if (has("failure", "error")) return "failed";
  return has("flakyFailure", "flakyError") ? "flaky" : "passed";
}

function outputOf(test: Element): string {
  const parts = childrenOf(test, "failure", "error", "skipped", "system-out", "system-err");
  const texts = parts.map((part) => DomUtils.textContent(part).trim() || part.attribs.message);
  // node:test says "true" where no reason was given for a skip, and ends each stack with frames of its own.
  const said = texts.filter((text) => text && text !== "true").join("\n");
  return clipped(said.replace(/\n[ \t]+at [^\n(]*\(node:[\w/]+:\d+:\d+\)/g, ""), MAX_MESSAGE_CHARS);
}

/** A suite's name is the last resort, since jest-junit takes it from whichever test comes first. */
function nameOf({ attribs: { classname = "", name = "" } }: Element, suites: readonly string[]): string {
  // node:test calls every class "test".
  const place = classname === "" || classname === "test" ? suites : [classname];
  return [...new Set([...place, name].map((part) => part.trim()))].filter(Boolean).join(SEPARATOR);
}

function runnerOf(suite: Element): Case["runner"] {
  if (suite.attribs.name === "pytest") return "pytest";
  const properties = childrenOf(suite, "properties").flatMap((list) => childrenOf(list, "property"));
  return properties.some(({ attribs }) => attribs.name === "go.version") ? "go" : undefined;
}

function casesIn(xml: string): Case[] {
  const cases: Case[] = [];
  const visit = (parent: Parent, suites: readonly string[], runner: Case["runner"]): void => {
    for (const child of childrenOf(parent, "testsuites", "testsuite", "testcase")) {
      if (child.name === "testsuites") visit(child, suites, runner);
      else if (child.name === "testsuite") visit(child, [...suites, child.attribs.name ?? ""], runnerOf(child));
      else {
        const outcome = outcomeOf(child);
        const output = outcome === "passed" ? "" : outputOf(child);
        cases.push({ name: nameOf(child, suites), outcome, output, suite: suites[0] ?? "", runner });
      }
    }
  };
  visit(parseDocument(xml, { xmlMode: true }), [], undefined);
  return cases;
}

function afterTries(first: TestResult, next: Case): TestResult {
  // pytest writes a try that failed as if it had passed, so only its last one tells.
  if (next.runner === "pytest") return next.outcome === "passed" ? { ...first, outcome: "flaky" } : next;
  return first.outcome === next.outcome ? first : { ...first, outcome: "flaky" };
}

/** The parser forgives a file that breaks off, in which a failed test may have lost its mark. */
function isWhole(xml: string): boolean {
  return /<\/testsuites?>\s*(<!--[^>]*-->\s*)*$/.test(xml.slice(-1000));
}

/** Tests that share a name are numbered, in an order that does not depend on which file finished first. */
export function readJunit(reports: readonly string[]): TestResult[] {
  const cases = reports.filter(isWhole).flatMap(casesIn);
  const tests = new Map<string, TestResult>();
  const counts = new Map<string, number>();
  for (const found of cases.sort((a, b) => Number(a.suite > b.suite) - Number(a.suite < b.suite))) {
    const count = (counts.get(found.name) ?? 0) + 1;
    counts.set(found.name, count);
    const name = count === 1 || found.runner ? found.name : `${found.name} (no. ${count} of that name)`;
    const earlier = tests.get(name);
    const { outcome, output } = earlier ? afterTries(earlier, found) : found;
    tests.set(name, { name, outcome, output });
  }
  return [...tests.values()];
}
