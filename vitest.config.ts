import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const files = ["src", "tests"]
  .flatMap((dir) =>
    readdirSync(dir, { recursive: true, encoding: "utf8" }).map((path) => `${dir}/${path.replaceAll("\\", "/")}`),
  )
  .filter((path) => path.endsWith(".test.ts") && !path.startsWith("tests/model/"));

/** A file that mocks something, or that has a browser to close, needs a process of its own. */
const isolated = files.filter((path) => /\bvi\.|support\/browser\.ts/.test(readFileSync(path, "utf8")));

/** These take a minute or more, and one that started last would leave the other workers idle. */
const LONGEST = /\/(install|cuts|nextjs|supervision|checks|cli)\.test\.ts$/;

class LongestFirst extends BaseSequencer {
  override async sort(specifications: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(specifications)).sort((first, second) => rank(first) - rank(second));
  }
}

const settings = {
  setupFiles: ["tests/support/offline.ts"],
  // These bound a hang. No test asserts a speed.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 60_000, interval: 50 } },
  // The validation suite for LangGraph checkpointers calls `describe` and `it` as globals.
  globals: true,
};

export default defineConfig({
  test: {
    projects: [
      { test: { ...settings, name: "isolated", include: isolated, testTimeout: 240_000 } },
      // Loading the source costs about a second, which these files pay once for each worker.
      { test: { ...settings, name: "shared", include: files, exclude: isolated, isolate: false } },
    ],
    sequence: { sequencer: LongestFirst },
    // Many tests wait for a lease or a timeout, so two cores keep four workers busy.
    maxWorkers: 4,
  },
});
