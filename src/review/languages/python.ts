import { createRequire } from "node:module";
import type * as Ruff from "@astral-sh/ruff-wasm-nodejs";
import type { SandboxFile, SandboxJob } from "../../core/agent/sandbox.ts";
import { packagePath } from "../../core/modules/installation.ts";
import { python } from "../../sandbox/toolchains.ts";
import type { Finding } from "../report.ts";
import { isTestFile, withoutStrayChecks } from "../test-files.ts";
import {
  compileOn,
  type Outline,
  once,
  runner,
  runOn,
  sourceText,
  TOOL_FOLDER,
  type Tools,
  toolFailed,
  type Workbench,
  written,
} from "./language.ts";
import { testRunOf } from "./test-run.ts";

/** Rules about faults, and none about taste. */
const RUFF_RULES = ["E9", "F", "E722", "B006"];

const ruff = once(async (): Promise<Ruff.Workspace> => {
  const { Workspace, PositionEncoding }: typeof Ruff = createRequire(import.meta.url)(
    packagePath("dist/review/ruff.cjs"),
  );
  return new Workspace({ "target-version": "py313", lint: { select: RUFF_RULES } }, PositionEncoding.Utf16);
});

async function lint(sources: readonly SandboxFile[]): Promise<Finding[]> {
  const workspace = await ruff();
  return sources.flatMap((source) =>
    (workspace.check(sourceText(source)) as Ruff.Diagnostic[])
      // Ruff is not told the file's name, and a package's `__init__.py` imports in order to export.
      .filter(({ code }) => !(code === "F401" && source.name.endsWith("__init__.py")))
      .map(({ code, message, start_location }) => ({
        file: source.name,
        line: start_location.row,
        message: `${code} ${message}`,
      })),
  );
}

type Parsed = Outline & { error?: Finding; framework?: "unittest" | "pytest" | "script" | null };

export function pythonTools(bench: Workbench, sources: readonly SandboxFile[]): Tools {
  async function job(script: string, args: string[]): Promise<SandboxJob> {
    const files = await Promise.all([script, "python_tests.py"].map(runner));
    const command = ["python3", `${TOOL_FOLDER}/${script}`, ...args];
    return { command, files, toolchains: [await python()], collect: true };
  }

  const parsed = once(async (): Promise<Parsed[]> => {
    const names = sources.map(({ name }) => name);
    const tests = names.filter(isTestFile);
    const args = [String(tests.length), ...new Set([...tests, ...names])];
    const result = await compileOn(bench, "Python", await job("outline.py", args));
    if (result.exitCode !== 0) throw toolFailed("Python", result);
    return JSON.parse(written(result, "outline.json") ?? "");
  });

  async function tests(): Promise<Parsed[]> {
    const found = (await parsed()).filter(({ file, framework }) => framework || isTestFile(file));
    return withoutStrayChecks(found, ({ framework }) => framework === "script");
  }

  return {
    syntax: async () => (await parsed()).flatMap(({ file, error }) => (error ? [{ file, ...error }] : [])),
    lint: () => lint(sources),
    code: {
      outline: async () => (await parsed()).filter(({ error }) => !error),
      testFiles: async () => (await tests()).map(({ file }) => file),
      testAdvice: "Write unittest.TestCase classes, pytest functions or assertions in a file named test_NAME.py.",
      async test() {
        const args = (await tests()).map(({ file, framework }) => `${framework ?? "unittest"}:${file}`);
        return testRunOf(await runOn(bench, await job("run_tests.py", args)));
      },
    },
  };
}
