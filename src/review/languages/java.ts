import { existsSync } from "node:fs";
import type { SandboxFile, SandboxResult, Toolchain } from "../../core/agent/sandbox.ts";
import { TeamError } from "../../core/errors.ts";
import { java } from "../../sandbox/toolchains.ts";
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
  withInsertions,
  written,
} from "./language.ts";
import { type TestEvent, type TestRun, testRunOf } from "./test-run.ts";

const CLASSES = `${TOOL_FOLDER}/classes`;
/** These runs are short, so the JVM is set to start fast and stay small. */
const QUICK = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms16m", "-Dfile.encoding=UTF-8"];
const JUNIT_5 = [
  ...["junit-jupiter-api", "junit-jupiter-engine", "junit-jupiter-params", "apiguardian-api", "opentest4j"],
  ...["junit-platform-commons", "junit-platform-engine", "junit-platform-launcher"],
];
const JUNIT_4 = ["junit-vintage-engine", "junit4", "hamcrest"];

/** The reviewer's own `classpath` if it has JUnit, and else the jars of Debian's package beside it. */
function classpathOf({ classpath }: Workbench, code: string): string[] {
  if (!code.includes("org.junit") || classpath.some((jar) => /junit[^/]*$/.test(jar))) return [...classpath];
  const wanted = [...JUNIT_5, ...(/org\.junit\.(Test|\*)/.test(code) ? JUNIT_4 : [])];
  const jars = wanted.map((name) => `/usr/share/java/${name}.jar`);
  if (jars.every(existsSync)) return [...jars, ...classpath];
  throw new TeamError("tool_missing", "The tests need JUnit, which is not installed.", {
    hint: "Run: apt install junit5. Or give the reviewer a `classpath` with junit-platform-console-standalone.jar.",
  });
}

function diagnostics({ output }: SandboxResult, kind: "error" | "warning"): Finding[] {
  const blocks = output.split(/^(?=\S.*\.java:\d+: |\d+ (?:error|warning)s?$|Note: )/m);
  return blocks.flatMap((block) => {
    const [, file, line, said, message = ""] = /^(?:\.\/)?(.+?):(\d+): (error|warning): (.*)/s.exec(block) ?? [];
    return said === kind && !file?.startsWith(TOOL_FOLDER) ? [{ file, line: Number(line), message }] : [];
  });
}

/** A number has no "nothing", and zero is too often the right answer, as for a difference or an error. */
function emptyValue(type: string): string {
  if (type === "void") return "";
  if (type === "boolean") return "false";
  return /^(byte|short|int|long|float|double|char)$/.test(type) ? "113" : "null";
}

/** `if (true)` leaves the rest of the body reachable in the compiler's eyes. */
function outlineOf(source: SandboxFile, rows: readonly string[][]): Outline {
  const bodies = rows.filter(([kind]) => kind === "body");
  const guards = bodies.map(
    ([, , at, type = ""]) => [Number(at) + 1, `if (true) return ${emptyValue(type)};`] as const,
  );
  const bare = rows.filter(([kind]) => kind === "undocumented");
  return {
    file: source.name,
    undocumented: bare.map(([, , line, name = ""]) => ({ name, line: Number(line) })),
    gutted: guards.length > 0 ? withInsertions(sourceText(source), guards) : undefined,
  };
}

interface Tests {
  file: string;
  /** For tests without JUnit: the class whose `main` runs them, and the line of its last statement. */
  main?: string[];
}

/** A `main` is a test only if it can fail: one that prints, or catches its own assertions and returns, cannot. */
function testsIn(source: SandboxFile, rows: readonly string[][]): Tests[] {
  const [file, text] = [source.name, sourceText(source)];
  if (/@[\w.]*Test\b/.test(text)) return [{ file }];
  const has = (wanted: string): boolean => rows.some(([kind]) => kind === wanted);
  const swallows = /catch \((AssertionError|Error|Throwable)\b/.test(text) && !text.includes("System.exit");
  const main = rows.find(([kind]) => kind === "main")?.slice(2);
  if (main && !swallows && (has("check") || (isTestFile(file) && has("throws")))) return [{ file, main }];
  return isTestFile(file) ? [{ file }] : [];
}

/** JUnit knows classes, and findings name files. */
function located(event: TestEvent, sources: readonly SandboxFile[]): TestEvent {
  const named = (file: string): SandboxFile | undefined => sources.find(({ name }) => `/${name}`.endsWith(`/${file}`));
  const path = event.file.replace(/\$.*/, "").replaceAll(".", "/");
  const simple = path.replace(/.*\//, "");
  const declaring = sources.find((source) => sourceText(source).includes(`class ${simple} `));
  const [, thrownIn = "", line] = /^ {2}at .*\((.+\.java):(\d+)\)$/m.exec(event.message ?? "") ?? [];
  const at = named(thrownIn)?.name;
  const file = (named(`${path}.java`) ?? named(`${simple}.java`) ?? declaring)?.name ?? event.file;
  return { ...event, file, ...(at && { at, line: Number(line) }) };
}

export function javaTools(bench: Workbench, sources: readonly SandboxFile[]): Tools {
  const paths = sources.map(({ name }) => `./${name}`);
  const code = sources.map(sourceText).join("\n");
  const usesJunit = code.includes("org.junit");
  const jvm = [...QUICK, `-Xmx${Math.ceil((0.75 * bench.sandbox.settings.memory) / 2 ** 20)}m`];
  const classpath = (): string => [...classpathOf(bench, code), CLASSES].join(":");

  async function toolchains(): Promise<Toolchain[]> {
    const jdk = await java();
    return [{ ...jdk, read: [...jdk.read, ...bench.classpath] }];
  }

  const compiled = once(async () => {
    const runners = ["ReviewReport.java", "ReviewMain.java", ...(usesJunit ? ["ReviewRunner.java"] : [])];
    const files = await Promise.all(["Outline.java", ...runners].map(runner));
    const [outliner = "", ...runnerPaths] = files.map(({ name }) => name);
    const options = ["-encoding", "UTF-8", "-proc:none", "-Xlint:all,-path,-serial,-classfile,-auxiliaryclass"];
    const command = ["java", ...jvm, outliner, ...options, "-cp", classpath(), "-d", CLASSES, ...paths, ...runnerPaths];
    const result = await compileOn(bench, "javac", { command, files, toolchains: await toolchains(), collect: true });
    if (result.exitCode !== 0 && diagnostics(result, "error").length === 0) throw toolFailed("javac", result);
    const rows = (written(result, "outline.tsv") ?? "").split("\n").map((row) => row.split("\t"));
    const parsed = sources.map((source, index) => ({
      source,
      rows: rows.filter(([, file]) => file === String(index)),
    }));
    return { ...result, parsed };
  });

  async function tests(): Promise<Tests[]> {
    const found = (await compiled()).parsed.flatMap(({ source, rows }) => testsIn(source, rows));
    return withoutStrayChecks(found, ({ main }) => main !== undefined);
  }

  async function test(): Promise<TestRun> {
    const { exitCode, output, files } = await compiled();
    if (exitCode !== 0) return { tests: [], broken: "The code does not compile.", output };
    const mains = (await tests()).flatMap(({ main }) => (main ? [["ReviewMain", ...main]] : []));
    const all: TestRun = { tests: [], output: "" };
    for (const entry of [...(usesJunit ? [["ReviewRunner"]] : []), ...mains]) {
      const command = ["java", ...jvm, "-ea", "-cp", `${classpath()}:.`, ...entry];
      const run = testRunOf(await runOn(bench, { command, files, toolchains: await toolchains(), collect: true }));
      all.tests.push(...run.tests.map((event) => located(event, sources)));
      if (run.broken) return { ...run, tests: all.tests };
    }
    return all;
  }

  return {
    syntax: async () => diagnostics(await compiled(), "error"),
    lint: async () => diagnostics(await compiled(), "warning"),
    code: {
      outline: async () => (await compiled()).parsed.map(({ source, rows }) => outlineOf(source, rows)),
      test,
      testFiles: async () => (await tests()).map(({ file }) => file),
      testAdvice: "Write JUnit 5 tests (org.junit.jupiter.api.Test) in a file named NameTest.java.",
    },
  };
}
