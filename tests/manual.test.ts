// What the README and the docs show must work: team files, code, commands and links.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { freshPage, REFERENCES } from "../scripts/docs/pages.ts";
import { createProgram } from "../src/cli/program.ts";
import { loadTeam } from "../src/team/load.ts";
import { folder } from "./support/teams.ts";

const PAGES = [
  "README.md",
  "README.ko.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs", { recursive: true }).map((name) => `docs/${name}`),
]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(path, "utf8") }));

const MANUAL = PAGES.map(({ text }) => text).join("\n");

function blocks(...languages: string[]): { place: string; language: string; code: string }[] {
  return PAGES.flatMap(({ path, text }) =>
    [...text.matchAll(/^```(\w+)\n([\s\S]*?)^```$/gm)]
      .filter(([, language]) => languages.includes(language!))
      .map((match) => ({
        place: `${path}:${text.slice(0, match.index).split("\n").length}`,
        language: match[1]!,
        code: match[2]!,
      })),
  );
}

/** Every relative path in a team file, so that the files and folders which it names can be made. */
function pathsIn(value: unknown): string[] {
  if (typeof value === "string") return value.startsWith("./") ? [value] : [];
  return value && typeof value === "object" ? Object.values(value).flatMap(pathsIn) : [];
}

const POLICIES = blocks("yaml").filter(({ code }) => /^rules:/m.test(code));

test.for(POLICIES)("the policy at $place is valid", async ({ code }) => {
  const named = parse(code).rules.flatMap(({ agent = "helper" }) => agent);
  const agents = Object.fromEntries(named.map((name: string) => [name, { role: "assistant" }]));
  const file = { version: 1, name: "example", policy: "./policy.yaml", groups: ["staff"], agents };
  const dir = folder({ "team.yaml": file, "policy.yaml": code });
  expect((await loadTeam(join(dir, "team.yaml"))).warnings).toEqual([]);
});

const TEAM_FILES = blocks("yaml")
  .filter(({ code }) => !/^cases:/m.test(code))
  .filter(({ code }) => !POLICIES.some((policy) => policy.code === code));

test.for(TEAM_FILES)("the team file at $place is valid", async ({ code }) => {
  const file = { version: 1, name: "example", agents: { helper: { role: "assistant" } }, ...parse(code) };
  const named = pathsIn(file).map((path) => [/\.\w+$/.test(path) ? path : `${path}/example.md`, "# Example\n"]);
  const dir = folder({ ...Object.fromEntries(named), "./policy.yaml": "default: ask", "team.yaml": stringify(file) });
  const sampleFor = (name: string) =>
    /DATABASE|POSTGRES/.test(name)
      ? "postgres://127.0.0.1/x"
      : /REDIS/.test(name)
        ? "redis://127.0.0.1"
        : /URL/.test(name)
          ? "https://example.com"
          : /HOOK/.test(name)
            ? `whsec_${"A".repeat(32)}`
            : `value-of-${name}-long-enough-for-a-secret`;
  const variables = [...code.matchAll(/\$\{(\w+)\}|enabled_if: (\w+)/g)].map(([, used, enabling]) => used ?? enabling!);
  const team = await loadTeam(join(dir, "team.yaml"), {
    environment: Object.fromEntries(variables.map((name) => [name, sampleFor(name)])),
  });
  expect([...team.agents.keys()]).toEqual(Object.keys(file.agents));
});

test("the code in the docs and the templates type-checks against the built package", () => {
  const snippets = blocks("ts", "tsx").map(({ place, language, code }) => [
    `${place.replace(/\W/g, "-")}.${language}`,
    code,
  ]);
  const paths = Object.fromEntries(
    Object.entries({
      "": "index",
      "/testing": "testing",
      "/langgraph": "langgraph/index",
      "/react": "react/index",
    }).map(([name, file]) => [`a2a-team${name}`, [resolve("dist/types", `${file}.d.ts`)]]),
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    module: "nodenext",
    jsx: "react-jsx",
    types: ["node"],
    paths,
  };
  const tsconfig = {
    compilerOptions,
    include: ["*.ts", "*.tsx", resolve("examples")],
    exclude: [resolve("examples/nextjs")],
  };
  const dir = folder({
    ...Object.fromEntries(snippets),
    "package.json": '{"type":"module"}',
    "tsconfig.json": JSON.stringify(tsconfig),
  });
  symlinkSync(resolve("node_modules"), join(dir, "node_modules"));
  const { stdout, status } = spawnSync(resolve("node_modules/.bin/tsc"), [], { cwd: dir, encoding: "utf8" });
  expect([stdout, status]).toEqual(["", 0]);
  expect(snippets.length).toBeGreaterThan(5);
});

test.for(blocks("json"))("the JSON at $place parses", ({ code }) => {
  expect(JSON.parse(code)).toBeTypeOf("object");
});

test("every command and flag that is shown exists", () => {
  const { commands } = createProgram();
  const shown = [...MANUAL.matchAll(/(?:`|^(?:npx )?)a2a-team ([a-z]+)([^`\n#|]*)/gm)].filter(
    ([line]) => /^(`|npx)/.test(line) || !/[.,:]( |$)/.test(line),
  );
  for (const [line, name, rest = ""] of shown) {
    const flags = commands.find((command) => command.name() === name)?.options.map((option) => option.long);
    expect(flags, line).toEqual(expect.arrayContaining(rest.match(/(?<= )--[\w-]+/g) ?? []));
  }
});

test.for(Object.entries(REFERENCES))("%s says what the definitions say", ([path, generate]) => {
  expect(readFileSync(path, "utf8"), "Run `npm run docs`").toBe(freshPage(path, generate));
});

test("the manual's map leads to every page", () => {
  const map = readFileSync("docs/README.md", "utf8");
  const pages = PAGES.flatMap(({ path }) => /^docs\/(?!README)(.+)/.exec(path)?.[1] ?? []);
  expect(pages.filter((page) => !map.includes(`](${page})`))).toEqual([]);
});

test("every link leads to a file and a heading", () => {
  const anchorOf = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
  const broken = PAGES.flatMap(({ path, text }) =>
    [...text.replace(/^```[\s\S]*?^```$|`[^`\n]*`/gm, "").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(
      ([link, file, anchor]) => {
        const target = file ? join(dirname(path), file) : path;
        const headings = () =>
          [...readFileSync(target, "utf8").matchAll(/^#+ (.+)/gm)].map(([, heading]) => anchorOf(heading!));
        return existsSync(target) && (!anchor || headings().includes(anchor)) ? [] : [`${path} ${link}`];
      },
    ),
  );
  expect(broken).toEqual([]);
});
