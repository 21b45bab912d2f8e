/** Guesses `setup` and `suite` from a project's files. The person reads them in the team file before they run. */

import { existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import * as z from "zod";

export interface Proposal {
  kind: "vitest" | "jest" | "node:test" | "pytest" | "Maven" | "Go";
  setup: string | undefined;
  /** Leaves JUnit XML at $REPORT: one file, or a folder of them. */
  suite: string;
}

type Read = (name: string) => string | undefined;

const table = z.record(z.string(), z.unknown()).catch({});

/** A file that does not parse tells nothing. */
function parsed(text: string | undefined, parse: (text: string) => unknown): Record<string, unknown> {
  try {
    return table.parse(parse(text ?? ""));
  } catch {
    return {};
  }
}

function isOnPath(program: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

function installCommand(read: Read, packageManager: unknown): string {
  if (read("package-lock.json") ?? read("npm-shrinkwrap.json")) return "npm ci";
  const manager = read("pnpm-lock.yaml") ? "pnpm" : read("yarn.lock") && "yarn";
  if (!manager) return "npm install";
  const pinned = new RegExp(`^${manager}@[\\d.]+`).exec(String(packageManager))?.[0] ?? manager;
  return `${isOnPath(manager) ? manager : `npx --yes ${pinned}`} install --frozen-lockfile`;
}

/** In a folder of its own, where it disturbs no package manager. */
const JEST_JUNIT = "node_modules/.jest-junit";
const NODE_TEST = "--test --test-reporter=junit --test-reporter-destination=$REPORT";

function forNode(read: Read): Proposal | undefined {
  const manifest = parsed(read("package.json"), JSON.parse);
  const packages = { ...table.parse(manifest.dependencies), ...table.parse(manifest.devDependencies) };
  // `test` often only runs the likes of `test:unit`.
  const scripts = Object.entries(table.parse(manifest.scripts)).filter(([name]) => /^test(:|$)/.test(name));
  const script = scripts
    .sort(([a], [b]) => a.length - b.length)
    .map(([, command]) => command)
    .join(" ; ");
  const install = installCommand(read, manifest.packageManager);
  const runner =
    /\b(vitest|jest)\b|--test(?=\s|$)/.exec(script)?.[0] ?? ["vitest", "jest"].find((name) => name in packages);
  if (runner === "vitest") {
    return { kind: "vitest", setup: install, suite: "npx vitest run --reporter=junit --outputFile=$REPORT" };
  }
  if (runner === "jest") {
    const variables = { OUTPUT_FILE: "$REPORT", CLASSNAME: "{filepath}", REPORT_TEST_SUITE_ERRORS: "true" };
    const settings = Object.entries(variables).map(([name, value]) => `JEST_JUNIT_${name}=${value}`);
    const options = script.includes("--experimental-vm-modules") ? ["NODE_OPTIONS=--experimental-vm-modules"] : [];
    const reporters = `--reporters=default --reporters=./${JEST_JUNIT}/node_modules/jest-junit`;
    return {
      kind: "jest",
      setup: `${install} && npm install --prefix ${JEST_JUNIT} jest-junit@16`,
      suite: [...options, ...settings, "npx jest --ci", reporters].join(" "),
    };
  }
  if (!runner) return undefined;
  // The script's own command keeps its loaders and its choice of files.
  const command = script.split(/&&|;/).find((part) => /--test(\s|$)/.test(part)) ?? "";
  const suite = command
    .replace(/\s--test-reporter(-destination)?[= ]\S+/g, "")
    .replace(/--test(?=\s|$)/, () => NODE_TEST)
    .trim()
    .replace(/^(c8|nyc)\s.*?(?=\bnode\s)/, "")
    .replace(/^(?!node\s|\w+=)/, "npx ");
  return { kind: "node:test", setup: Object.keys(packages).length > 0 ? install : undefined, suite };
}

const TEST_GROUPS = ["test", "tests", "testing", "dev"];
const REQUIREMENTS = [
  "requirements.txt",
  ...TEST_GROUPS.flatMap((name) => [
    `requirements-${name}.txt`,
    `${name}-requirements.txt`,
    `requirements/${name}.txt`,
  ]),
];

function forPython(read: Read): Proposal | undefined {
  const has = (name: string): boolean => read(name) !== undefined;
  const lists = REQUIREMENTS.filter(has);
  if (lists.length === 0 && !["pyproject.toml", "setup.py", "pytest.ini", "conftest.py", "tox.ini"].some(has))
    return undefined;
  const settings = parsed(read("pyproject.toml"), parseToml);
  const groupIn = (groups: unknown): string | undefined => TEST_GROUPS.find((name) => name in table.parse(groups));
  // What setup.py declares cannot be read without running it, and pip passes over an extra that does not exist.
  const extra = settings.project
    ? groupIn(table.parse(settings.project)["optional-dependencies"])
    : "test,tests,testing";
  const group = groupIn(settings["dependency-groups"]);
  const isPackage = has("setup.py") || "build-system" in settings || "project" in settings;
  const wanted = [
    ...(isPackage ? [extra ? `-e '.[${extra}]'` : "-e ."] : []),
    ...(group ? [`--group ${group}`] : []),
    ...lists.map((name) => `-r ${name}`),
  ];
  const installs = [...(group ? ["'pip>=25.1'"] : []), [...wanted, "pytest"].join(" ")];
  return {
    kind: "pytest",
    setup: ["python3 -m venv .venv", ...installs.map((what) => `.venv/bin/pip install -q ${what}`)].join(" && "),
    suite: ".venv/bin/python -m pytest --continue-on-collection-errors --junitxml=$REPORT",
  };
}

const MAVEN_TEST = "mvn -B -q -Dmaven.test.failure.ignore";

const MAVEN: Proposal = {
  kind: "Maven",
  // Surefire downloads its own parts only when it runs tests.
  setup: `${MAVEN_TEST} test clean`,
  suite: `${MAVEN_TEST} -o clean test && mkdir -p $REPORT && find . -path '*/surefire-reports/TEST-*.xml' -exec cp {} $REPORT ';'`,
};

const GO: Proposal = {
  kind: "Go",
  setup: "go mod download && go install gotest.tools/gotestsum@v1.12.3",
  suite: "$GOBIN/gotestsum --junitfile $REPORT -- -count=1 ./...",
};

export function propose(folder: string): Proposal | undefined {
  const read: Read = (name) => {
    const path = join(folder, name);
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : undefined;
  };
  // Projects of every language keep a package.json or a requirements.txt for their tools.
  if (read("go.mod") !== undefined) return GO;
  if (read("pom.xml") !== undefined) return MAVEN;
  return forNode(read) ?? forPython(read);
}
