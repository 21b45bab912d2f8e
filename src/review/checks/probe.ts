/** Tries the sandbox and each language's tools on a small sample, as a review would. */

import type { Probe } from "../../core/agent/define-agent.ts";
import { problemOf } from "../../core/errors.ts";
import type { Workbench } from "../languages/language.ts";
import { tests } from "./executed.ts";
import { lint, syntax } from "./static.ts";
import { type Result, type Subject, subjectOf } from "./subject.ts";

const JAVA = "class ProbeTest { @org.junit.jupiter.api.Test void runs() {} }";
const SAMPLES: [subject: string, file: string, code: string][] = [
  ["Python", "test_probe.py", "import unittest\nclass Probe(unittest.TestCase):\n  def test_runs(self): pass\n"],
  ["pytest", "test_probe.py", "def test_runs(): pass\n"],
  ["JavaScript", "probe.test.js", 'require("node:test")("runs", () => {});'],
  ["TypeScript", "probe.test.ts", 'import { test } from "node:test";\ntest("runs", (): void => {});'],
  ["Java and JUnit", "ProbeTest.java", JAVA],
  ["HTML", "probe.html", "<p>runs</p>"],
];

async function trySample(
  bench: Workbench,
  checks: ((subject: Subject) => Promise<Result>)[],
): Promise<Omit<Probe, "subject">> {
  const subject = await subjectOf({ bench, given: [], acceptance: [], requireTests: true, hasCommand: false });
  for (const check of checks) {
    const { outcome, summary, hint, findings } = await check(subject);
    const remedy = hint ?? findings[0]?.message ?? "";
    if (outcome === "rejected" || outcome === "unchecked") return { ok: false, detail: `${summary} ${remedy}`.trim() };
  }
  return { ok: true, detail: "ready" };
}

export async function probe(bench: Omit<Workbench, "files">, names: readonly string[]): Promise<Probe[]> {
  try {
    await bench.sandbox.run({ command: ["true"] });
  } catch (error) {
    return [{ subject: "sandbox", ok: false, detail: problemOf(error) }];
  }
  const detail = bench.sandbox.settings.isolated ? "ready" : "none, so generated code runs with your own rights";
  const wants = (...some: string[]): boolean => some.some((name) => names.includes(name));
  const checks = [
    ...(wants("syntax", "docstrings") ? [syntax] : []),
    ...(wants("lint") ? [lint] : []),
    ...(wants("tests", "strength") ? [tests] : []),
  ];
  const languages = (checks.length > 0 ? SAMPLES : []).map(async ([subject, name, code]) => ({
    subject,
    ...(await trySample({ ...bench, files: [{ name, bytes: Buffer.from(code) }] }, checks)),
  }));
  return [{ subject: "sandbox", ok: true, detail }, ...(await Promise.all(languages))];
}
