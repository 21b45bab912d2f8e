/** What part each changed file plays. A proof runs the suite with some parts of a change and without others. */

import { isTestFile } from "../test-files.ts";

/** `runner` says how tests are run, and `dependencies` what `setup` installs. */
export type FileKind = "code" | "tests" | "runner" | "dependencies";

function fileNamed(...names: string[]): RegExp {
  return new RegExp(`(^|/)(${names.join("|")})$`);
}

const SCRIPT = String.raw`\.[cm]?[jt]sx?`;
const LOCKS = fileNamed(
  String.raw`package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|bun\.lockb|go\.(mod|sum|work|work\.sum)`,
  String.raw`(yarn|bun|deno|uv|poetry|pdm|Pipfile|Cargo|Gemfile|composer)\.lock|gradle\.lockfile|pylock\.([^/]+\.)?toml`,
  String.raw`(?<!(^|/)docs?/)([\w-]*requirements[\w.-]*|constraints|requirements/[^/]+)\.(txt|in)`,
  String.raw`(node_modules|site-packages|\.venv)/.+`,
);
/** A runner finds these wherever they lie, among the tests' data too. */
const HOOKS = fileNamed(
  String.raw`conftest\.py|(site|user)customize(\.py|/.+)|[^/]+\.(dist|egg)-info/entry_points\.txt|__pycache__/.+`,
  String.raw`junit-platform\.properties|META-INF/services/org\.(junit|testng)\.[^/]+`,
);
export const SCRIPT_SETTINGS: RegExp = fileNamed(
  String.raw`(vite|vitest|jest|babel|ava|playwright|karma)\.([\w-]+\.)*(config|conf|workspace|projects)(\.[\w-]+)*(${SCRIPT}|\.json)`,
  String.raw`\.mocharc\.\w+`,
);
const SETTINGS = fileNamed(
  String.raw`package\.json|[jt]sconfig[\w.-]*\.json|\.(babelrc|swcrc|npmrc|yarnrc|taprc|env)(\.[\w.]+)?|bunfig\.toml|deno\.jsonc?`,
  String.raw`((vitest|jest|tests?)[._-]?[sS]etup|setup[._-]?([tT]ests?|[jJ]est|[vV]itest))[\w.-]*${SCRIPT}`,
  String.raw`\.?pytest\.(ini|toml)|tox\.(ini|toml)|setup\.cfg|pyproject\.toml|noxfile\.py|\.coveragerc|[^/]+\.pth`,
  String.raw`pom\.xml|\.mvn/.+|mvnw|gradlew|(build|settings)\.gradle(\.kts)?|gradle\.properties|testng\.xml`,
  String.raw`(GNUm|M|m)akefile|[jJ]ustfile|Taskfile\.ya?ml|Cargo\.toml|\.rspec|phpunit\.xml(\.dist)?`,
);
/** Python imports the working folder's modules before those that are installed. */
const IMPOSTORS = /^(src\/)?(_?pytest|pluggy|unittest)(\.py|\/__(init|main)__\.py)$/;
const TEST_DATA = /(^|\/)(testdata|test[_-]data|(__)?fixtures?(__)?|src\/test\/resources)\//;
const TEST_FOLDERS = /(^|\/)(tests?|specs?|e2e|__(tests?|mocks|snapshots)__|[\w-]+[_-]tests|src\/\w+Test)\//;
const TEST_NAMES = /[._-](test|spec)(-d)?\.[cm]?[jt]sx?$|\.snap$|\.snapshot$|\.golden$|_tests\.py$/;

export interface Layout {
  /** Whether a command or a runner's settings load this file. */
  isLoaded(path: string): boolean;
  /** The team file's own word on which files are tests, in place of the conventions. */
  isTest?: ((path: string) => boolean) | undefined;
}

function isTestByConvention(path: string): boolean {
  if (/(^|\/)src\/main\//.test(path)) return false;
  // Go and Java name their tests strictly, and a package of theirs may well be called "spec".
  if (path.endsWith(".go") && !/(^|\/)(tests?|testdata)\//.test(path)) return path.endsWith("_test.go");
  return isTestFile(path) || [TEST_NAMES, TEST_DATA, TEST_FOLDERS].some((pattern) => pattern.test(path));
}

export function kindOf(path: string, isNew: boolean, { isLoaded, isTest = isTestByConvention }: Layout): FileKind {
  if (HOOKS.test(path) || (isNew && IMPOSTORS.test(path))) return "runner";
  if (!TEST_DATA.test(path)) {
    if (LOCKS.test(path)) return "dependencies";
    if (SETTINGS.test(path) || SCRIPT_SETTINGS.test(path) || path === "setup.py") return "runner";
  }
  if (isLoaded(path) && !isTestFile(path) && !TEST_NAMES.test(path)) return "runner";
  return isTest(path) ? "tests" : "code";
}
