/** The checks that read code without running it. */

import type { Finding } from "../report.ts";
import { isTestSupport } from "../test-files.ts";
import { counted, eachPart, type Part, type Result, result, type Subject } from "./subject.ts";

function judged({ language, sources }: Part, findings: Finding[]): Result {
  const name = sources.some((source) => source.name.endsWith("ts")) ? "TypeScript" : language.name;
  const summary = `${counted(findings.length, "problem")} in ${counted(sources.length, `${name} file`)}.`;
  return result(findings.length > 0 ? "rejected" : "passed", summary, findings);
}

/** Whether the worker wrote this file, and it did not come with the request. */
function isWorkers({ given, acceptance }: Subject, file = ""): boolean {
  return !given.includes(file) && !acceptance.includes(file);
}

export function syntax(subject: Subject): Promise<Result> {
  return eachPart(subject, async (part) => judged(part, await part.tools.syntax()));
}

export function lint(subject: Subject): Promise<Result> {
  return eachPart(subject, async (part) => {
    const findings = [...(await part.tools.syntax()), ...(await part.tools.lint())];
    const own = findings.filter(({ file }) => isWorkers(subject, file));
    return judged(part, own);
  });
}

export function docstrings(subject: Subject): Promise<Result> {
  return eachPart(subject, async (part) => {
    const { language, tools } = part;
    if (!tools.code) return result("skipped", `${language.name} has no functions to document.`);
    const broken = await tools.syntax();
    if (broken.length > 0) return judged(part, broken);
    const outlines = (await tools.code.outline()).filter(
      ({ file }) => isWorkers(subject, file) && !isTestSupport(file),
    );
    const wanted = language.name === "Python" ? "docstring" : "/** doc comment */";
    const findings = outlines.flatMap(({ file, undocumented }) =>
      undocumented.map(({ name, line }) => ({ file, line, message: `${name} has no ${wanted}.` })),
    );
    return judged(part, findings);
  });
}
