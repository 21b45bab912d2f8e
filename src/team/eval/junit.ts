import type { CaseResult } from "./run-case.ts";

/** XML 1.0 has no way to write most control characters, or half of a surrogate pair. */
function escaped(text: string): string {
  return text
    .replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "")
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function junitReport(file: string, cases: readonly CaseResult[], describe: (one: CaseResult) => string): string {
  const items = cases.map((one) => {
    const message = escaped(one.failures.map(({ key }) => key).join(", "));
    const failure = one.passed ? "" : `<failure message="${message}">${escaped(describe(one))}</failure>`;
    const names = `name="${escaped(one.name)}" classname="${escaped(file)}"`;
    return `    <testcase ${names} time="${one.durationMs / 1000}">${failure}</testcase>`;
  });
  const counts = `tests="${cases.length}" failures="${cases.filter(({ passed }) => !passed).length}"`;
  const suite = [`  <testsuite name="${escaped(file)}" ${counts}>`, ...items, "  </testsuite>"];
  return ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites ${counts}>`, ...suite, "</testsuites>", ""].join("\n");
}
