import { existsSync } from "node:fs";
import { TeamError } from "../../core/errors.ts";
import type { JobResult, SandboxFile, Toolchain } from "../../sandbox/job.ts";
import { java } from "../../sandbox/toolchains.ts";
import type { Finding } from "../report.ts";
import { isTestFile } from "../test-files.ts";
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

function diagnostics({ output }: JobResult, kind: "error" | "warning"): Finding[] {
  const blocks = output.split(/^(?=\S.*\.java:\d+: |\d+ (?:error|warning)s?$|Note: )/m);
  return blocks.flatMap((block) => {
    const [, file, line, said, message = ""] = /^(?:\.\/)?(.+?):(\d+): (error|warning): (.*)/s.exec(block) ?? [];
    return said === kind && !file?.startsWith(TOOL_FOLDER) ? [{ file, line: Number(line), message }] : [];
  });
}

function emptyValue(type: string): string {
  if (type === "void") return "";
  if (type === "boolean") return "false";
  return /^(byte|short|int|long|float|double|char)$/.test(type) ? "0" : "null";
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
  const tests = sources.filter((source) => isTestFile(source.name) || /@\w*Test\b/.test(sourceText(source)));
  const jvm = [...QUICK, `-Xmx${Math.ceil((0.75 * bench.sandbox.settings.memory) / 2 ** 20)}m`];
  const classpath = (): string => [...classpathOf(bench, code), CLASSES].join(":");

  async function toolchains(): Promise<Toolchain[]> {
    const jdk = await java();
    return [{ ...jdk, read: [...jdk.read, ...bench.classpath] }];
  }

  const compiled = once(async () => {
    const files = usesJunit ? [await runner("ReviewRunner.java")] : [];
    const options = ["-encoding", "UTF-8", "-proc:none", "-Xlint:all,-path,-serial,-classfile,-auxiliaryclass"];
    const places = ["-cp", classpath(), "-d", CLASSES, ...paths, ...files.map(({ name }) => name)];
    const command = ["javac", ...jvm.map((option) => `-J${option}`), ...options, ...places];
    const result = await compileOn(bench, "javac", { command, files, toolchains: await toolchains(), collect: true });
    if (result.exitCode !== 0 && diagnostics(result, "error").length === 0) throw toolFailed("javac", result);
    return result;
  });

  const outline = once(async () => {
    const script = await runner("Outline.java");
    const command = ["java", ...jvm, script.name, ...paths];
    const job = { command, files: [script], toolchains: await toolchains(), collect: true };
    const result = await compileOn(bench, "Java", job);
    if (result.exitCode !== 0) throw toolFailed("Java", result);
    const rows = (written(result, "outline.tsv") ?? "").split("\n").map((row) => row.split("\t"));
    const rowsOf = (index: number): string[][] => rows.filter(([, file]) => file === String(index));
    return sources.map((source, index) => outlineOf(source, rowsOf(index)));
  });

  async function test(): Promise<TestRun> {
    const { exitCode, output, files } = await compiled();
    if (exitCode !== 0) return { tests: [], broken: "The code does not compile.", output };
    if (!usesJunit) return { tests: [], output: "" };
    const command = ["java", ...jvm, "-ea", "-cp", `${classpath()}:.`, "ReviewRunner"];
    const run = testRunOf(await runOn(bench, { command, files, toolchains: await toolchains(), collect: true }));
    return { ...run, tests: run.tests.map((event) => located(event, sources)) };
  }

  return {
    syntax: async () => diagnostics(await compiled(), "error"),
    lint: async () => diagnostics(await compiled(), "warning"),
    code: {
      outline,
      test,
      testFiles: tests.map(({ name }) => name),
      testAdvice: "Write JUnit 5 tests (org.junit.jupiter.api.Test) in a file named NameTest.java.",
    },
  };
}
