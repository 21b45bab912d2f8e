/** JavaScript and TypeScript, which may import each other and so are checked together. */

import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { SandboxFile, Toolchain } from "../../sandbox/job.ts";
import { node } from "../../sandbox/toolchains.ts";
import { isTestFile } from "../test-files.ts";
import { once, runner, runOn, sourceText, TOOL_FOLDER, type Tools, type Workbench } from "./language.ts";
import { scriptOutline, scriptSyntax } from "./script-outline.ts";
import { testRunOf } from "./test-run.ts";
import { diagnose } from "./tsc.ts";

/** A process for each file, as `node --test` has it. That command would count a file with no test as one that passed. */
const RUN_EACH = `
reporter=./${TOOL_FOLDER}/node-reporter.mjs status=0
for file; do
  REVIEW_FILE=$file node --import $reporter --test-reporter $reporter "./\${REVIEW_LOADER:-$file}" || status=$?
done
exit $status`;

async function runtime(typescript: boolean): Promise<Toolchain> {
  const plain = await node();
  if (!typescript) return plain;
  const jiti = dirname(createRequire(import.meta.url).resolve("jiti/package.json"));
  const env = { REVIEW_JITI: join(jiti, "lib/jiti.mjs"), REVIEW_LOADER: `${TOOL_FOLDER}/load-typescript.mjs` };
  return { ...plain, read: [...plain.read, jiti], env };
}

export function scriptTools(bench: Workbench, sources: readonly SandboxFile[]): Tools {
  const untyped = sources.filter(({ name }) => name.endsWith("js"));
  const typescript = untyped.length < sources.length;
  const diagnostics = once(() => diagnose(bench, sources));
  const tests = sources.filter((source) => isTestFile(source.name) || /["']node:test["']/.test(sourceText(source)));
  const testFiles = tests.map(({ name }) => name);
  return {
    async syntax() {
      const findings = untyped.flatMap((source) => scriptSyntax(source.name, sourceText(source)));
      return typescript && findings.length === 0 ? (await diagnostics()).errors : findings;
    },
    lint: async () => (await diagnostics()).lint,
    code: {
      outline: async () => sources.flatMap((source) => scriptOutline(source.name, sourceText(source))),
      testFiles,
      testAdvice: `Write tests with node:test and node:assert in a file named NAME.test.${typescript ? "ts" : "js"}.`,
      async test() {
        const files = await Promise.all(["node-reporter.mjs", "load-typescript.mjs"].map(runner));
        const command = ["sh", "-c", RUN_EACH, "tests", ...testFiles];
        const result = await runOn(bench, { command, files, toolchains: [await runtime(typescript)], collect: true });
        return testRunOf(result, testFiles.length);
      },
    },
  };
}
