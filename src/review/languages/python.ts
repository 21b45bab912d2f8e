import type { Diagnostic, Workspace } from "@astral-sh/ruff-wasm-nodejs";
import type { SandboxFile } from "../../sandbox/job.ts";
import { python } from "../../sandbox/toolchains.ts";
import type { Finding } from "../report.ts";
import { isTestFile } from "../test-files.ts";
import {
  compileOn,
  type Outline,
  once,
  runner,
  runOn,
  sourceText,
  type Tools,
  toolFailed,
  type Workbench,
  written,
} from "./language.ts";
import { testRunOf } from "./test-run.ts";

const UNITTEST = /^class \w+\(.*TestCase\b/m;
const TEST_FUNCTION = /^(async )?def test_\w*\(/m;
/** A test class without a base is pytest's too. */
const PYTEST = /^\s*(import|from) pytest\b|^(async )?def test|^class Test\w*(\((object)?\))?:/m;
/** Rules about faults, and none about taste. */
const RUFF_RULES = ["E9", "F", "E722", "B006"];

const ruff = once(async (): Promise<Workspace> => {
  const { Workspace, PositionEncoding } = (await import("@astral-sh/ruff-wasm-nodejs")).default;
  return new Workspace({ "target-version": "py313", lint: { select: RUFF_RULES } }, PositionEncoding.Utf16);
});

async function lint(sources: readonly SandboxFile[]): Promise<Finding[]> {
  const workspace = await ruff();
  return sources.flatMap((source) =>
    (workspace.check(sourceText(source)) as Diagnostic[])
      // Ruff is not told the file's name, and a package's `__init__.py` imports in order to export.
      .filter(({ code }) => !(code === "F401" && source.name.endsWith("__init__.py")))
      .map(({ code, message, start_location }) => ({
        file: source.name,
        line: start_location.row,
        message: `${code} ${message}`,
      })),
  );
}

export function pythonTools(bench: Workbench, sources: readonly SandboxFile[]): Tools {
  const tests = sources.filter(
    (source) => isTestFile(source.name) || [UNITTEST, TEST_FUNCTION].some((mark) => mark.test(sourceText(source))),
  );
  const testFiles = tests.map(({ name }) => name);

  const parsed = once(async (): Promise<(Outline & { error?: Finding })[]> => {
    const script = await runner("outline.py");
    const command = ["python3", script.name, ...sources.map(({ name }) => name)];
    const job = { command, files: [script], toolchains: [await python()], collect: true };
    const result = await compileOn(bench, "Python", job);
    if (result.exitCode !== 0) throw toolFailed("Python", result);
    return JSON.parse(written(result, "outline.json") ?? "");
  });

  return {
    syntax: async () => (await parsed()).flatMap(({ file, error }) => (error ? [{ file, ...error }] : [])),
    lint: () => lint(sources),
    code: {
      outline: async () => (await parsed()).filter(({ error }) => !error),
      testFiles,
      testAdvice: "Write unittest.TestCase classes or pytest functions in a file named test_NAME.py.",
      async test() {
        const script = await runner("run_tests.py");
        const framework = tests.some((test) => PYTEST.test(sourceText(test))) ? "pytest" : "unittest";
        const command = ["python3", script.name, framework, ...testFiles];
        return testRunOf(await runOn(bench, { command, files: [script], toolchains: [await python()], collect: true }));
      },
    },
  };
}
