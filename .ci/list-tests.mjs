// Writes each test of the given files, and whether it is skipped, without running any: list-tests.mjs OUTPUT FILE...

import { writeFileSync } from "node:fs";
import { createVitest } from "vitest/node";

const [output, ...files] = process.argv.slice(2);
const vitest = await createVitest("test", { watch: false, maxWorkers: 2, isolate: false });
const { testModules, unhandledErrors } = await vitest.collect(files);
await vitest.close();

const errors = [...unhandledErrors, ...testModules.flatMap((module) => module.errors())];
if (errors.length > 0) throw new AggregateError(errors, "Some test files cannot be loaded.");

const tests = testModules.flatMap((module) =>
  [...module.children.allTests()].map((test) => ({
    file: module.relativeModuleId,
    skipped: test.options.mode === "skip",
  })),
);
writeFileSync(output, JSON.stringify(tests));
