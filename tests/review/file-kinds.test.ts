import { expect, test } from "vitest";
import { expectedFailures } from "../../src/review/proof/expected-failures.ts";
import { kindOf } from "../../src/review/proof/file-kinds.ts";
import { loadedByCommand, loadedBySettings } from "../../src/review/proof/loaded-files.ts";

test.each(
  Object.entries({
    code: `src/a.ts src/setup.ts src/config.ts pkg/testing.py spec/parse.go latest/a.py README.md docs/requirements.txt
      src/main/java/x/TestUtil.java`,
    tests: `src/a.test.tsx src/__snapshots__/a.snap __mocks__/fs.js test/helper.js tests/__init__.py a_test.go
      pkg/testdata/go.mod tests/fixtures/app/package.json src/test/java/x/Support.java src/test/resources/pom.xml`,
    runner: `conftest.py tests/fixtures/conftest.py pytest.py pytest.ini pyproject.toml src/sitecustomize.py x.pth
      x-1.dist-info/entry_points.txt vitest.config.mts vite.config.js jest.config.json jest.setup.js src/setupTests.ts
      package.json tsconfig.json .npmrc core/pom.xml .mvn/maven.config src/test/resources/junit-platform.properties Makefile`,
    dependencies: "package-lock.json web/yarn.lock uv.lock requirements-dev.txt go.mod go.sum node_modules/x/index.js",
  }),
)("these are %s", (kind, paths) => {
  const strays = paths.split(/\s+/).filter((path) => kindOf(path, true, { isLoaded: () => false }) !== kind);
  expect(strays).toEqual([]);
});

test("what a command starts is part of the runner, and what it only reads is not", () => {
  const loaded = loadedByCommand(
    "web",
    "eslint lib.js; cp -r lib out && CI=1 sh ci/run.sh; node --import=./hook.mjs --test -p a.plugin",
  );
  expect(loaded).toEqual(expect.arrayContaining(["web/ci/run.sh", "web/hook", "web/a/plugin"]));
  expect(loaded).not.toContain("web/lib");
});

test("so is what its settings load, and not what they build or cover", () => {
  const settings = `import shared from "./shared.js";
    export default { build: { entry: "src/index.ts" }, test: { setupFiles: [\n"<rootDir>/src/boot.ts"], include: ["src/a.ts"] } };`;
  expect(new Set(loadedBySettings("vite.config.ts", settings))).toEqual(
    new Set(["shared", "shared/js", "src/boot", "src/boot/ts"]),
  );
});

test.each([
  ['it.fails("adds", () => {', 1],
  ["test.concurrent.failing.each(rows)(", 1],
  ['test("adds", { fails: true }, () => {', 1],
  ['it("fails for a word", () => expect(report.fails).toBe(2));', 0],
])("%s has %i marks of an expected failure", (line, count) => {
  const patch = `diff --git a/a.test.ts b/a.test.ts\n--- a/a.test.ts\n+++ b/a.test.ts\n@@ -0,0 +1 @@\n+${line}\n`;
  expect(expectedFailures(Buffer.from(patch))).toHaveLength(count);
});
