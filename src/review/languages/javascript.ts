/** JavaScript and TypeScript, which may import each other and so are checked together. */

import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { SandboxFile, Toolchain } from "../../core/agent/sandbox.ts";
import { node } from "../../sandbox/toolchains.ts";
import { isTestFile, withoutStrayChecks } from "../test-files.ts";
import { once, runner, runOn, sourceText, TOOL_FOLDER, type Tools, type Workbench } from "./language.ts";
import { scriptOutline, scriptSyntax } from "./script-outline.ts";
import { testRunOf } from "./test-run.ts";
import { diagnose } from "./tsc.ts";

/**
 * A process for each file, as `node --test` has it. That command would count a file with no test as one that passed.
 * Without NODE_TEST_CONTEXT, a newer Node obeys `test.only`, and leaves the other tests out of its report.
 */
const RUN_EACH = `
reporter=./${TOOL_FOLDER}/node-reporter.mjs status=0
export NODE_TEST_CONTEXT=review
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
  const outline = once(async () => sources.flatMap((source) => scriptOutline(source.name, sourceText(source))));
  const tests = once(async () => {
    const found = (await outline()).filter(({ file, tests }) => tests?.kind || isTestFile(file));
    return withoutStrayChecks(found, ({ tests }) => tests?.kind === "script");
  });
  return {
    async syntax() {
      const findings = untyped.flatMap((source) => scriptSyntax(source.name, sourceText(source)));
      return typescript && findings.length === 0 ? (await diagnostics()).errors : findings;
    },
    lint: async () => (await diagnostics()).lint,
    code: {
      outline,
      testFiles: async () => (await tests()).map(({ file }) => file),
      testAdvice: `Write tests with node:test and node:assert in a file named NAME.test.${typescript ? "ts" : "js"}.`,
      async test() {
        const found = await tests();
        const watched = bench.files.map((source) => {
          const text = found.find(({ file }) => file === source.name)?.tests?.watched;
          return text ? { name: source.name, bytes: Buffer.from(text) } : source;
        });
        const files = await Promise.all(["node-reporter.mjs", "load-typescript.mjs"].map(runner));
        const command = ["sh", "-c", RUN_EACH, "tests", ...found.map(({ file }) => file)];
        const job = { command, files, toolchains: [await runtime(typescript)], collect: true };
        return testRunOf(await runOn({ ...bench, files: watched }, job), found.length);
      },
    },
  };
}
