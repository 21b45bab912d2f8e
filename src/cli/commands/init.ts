import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { parse } from "yaml";
import { teamJsonSchema } from "../../config/schema.ts";
import { readVariables, type Variables } from "../../config/variables.ts";
import { TeamError } from "../../core/errors.ts";
import { DEFAULT_MODELS, keyVariablesOf } from "../../core/model/providers.ts";
import { packagePath } from "../../core/modules/installation.ts";
import { suggest } from "../../core/schema/problem.ts";
import { ROLE_KEYS } from "../../team/load.ts";
import type { TeamOption } from "../program.ts";
import { layOut } from "../templates/layout.ts";
import { fitToRepository } from "../templates/own-repository.ts";
import { providePackages } from "../templates/packages.ts";
import { provideRepositories } from "../templates/sample-repositories.ts";
import { print, printTable } from "../terminal.ts";

const DEFAULT_TEMPLATE = "office";
const SCHEMA_FILE = "team.schema.json";

/** A template's team file starts with a line that describes it, and one that says what to try. */
function templates(): Map<string, string> {
  const found = new Map<string, string>();
  for (const name of readdirSync(packagePath("examples")).sort()) {
    const path = packagePath("examples", name, "team.yaml");
    const head = existsSync(path) ? /^# (.+)\r?\n# Try: /.exec(readFileSync(path, "utf8")) : null;
    if (head) found.set(name, head[1] ?? "");
  }
  return found;
}

/** Lists the models whose keys are set, and then `none`, so that the file runs with or without them. */
function forKeys(teamFile: string, variables: Variables): { text: string; models: string[] } {
  const models = DEFAULT_MODELS.filter((model) => keyVariablesOf(model).some((key) => variables[key]));
  let text = `# yaml-language-server: $schema=./${SCHEMA_FILE}\n${teamFile}`;
  if (models.length > 0) text = text.replace(/^model: none.*$/m, `model: [${[...models, "none"].join(", ")}]`);
  return { text, models };
}

export async function init(
  given: string | undefined,
  options: TeamOption & { list?: boolean; force?: boolean },
): Promise<void> {
  const all = templates();
  if (options.list) return printTable(["TEMPLATE", "IS"], [...all]);
  const name = given ?? DEFAULT_TEMPLATE;
  if (!all.has(name))
    throw new TeamError("usage", `There is no template "${name}".`, { hint: suggest(name, [...all.keys()]) });

  const dir = dirname(options.team);
  const layout = await fitToRepository(layOut(packagePath("examples", name), options.team), options.team);
  const variables = readVariables(dir, process.env);
  const { text, models } = forKeys(layout.teamFile, variables);
  const files = new Map<string, string | Buffer>([[options.team, text], ...layout.files]);
  const taken = [...files.keys()].filter((path) => existsSync(path));
  if (taken.length > 0 && !options.force) {
    throw new TeamError("usage", `Nothing was written, because these files exist: ${taken.join(", ")}.`, {
      hint: "Run init in an empty folder, or with --force.",
    });
  }
  files.set(join(dir, SCHEMA_FILE), `${JSON.stringify(teamJsonSchema(ROLE_KEYS))}\n`);
  for (const [path, content] of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    print(`wrote ${relative(".", path)}`);
  }
  for (const folder of layout.folders) mkdirSync(folder, { recursive: true });
  ignoreInGit(join(dir, ".gitignore"));
  provideTokens(text, variables, join(dir, ".env"));
  print(
    models.length > 0
      ? `\nModels: ${models.join(", ")}.`
      : "\nNo model key was found, so the team runs without a model.",
  );
  const repositories = await provideRepositories(layout.repositories);
  for (const note of [...layout.notes, ...repositories, ...providePackages(packagePath("examples", name), dir)])
    print(note);
  print(`Try: ${layout.command}`);
}

/** Gives each of the template's clients a random token, unless its variable is set. */
function provideTokens(teamFile: string, variables: Variables, path: string): void {
  const { clients = {} }: { clients?: Record<string, { token?: string }> } = parse(teamFile);
  const names = Object.values(clients).flatMap(({ token = "" }) => /^\$\{(\w+)\}$/.exec(token)?.[1] ?? []);
  const unset = names.filter((name) => !variables[name]);
  if (unset.length === 0) return;
  appendLines(
    path,
    unset.map((name) => `${name}=${randomBytes(24).toString("hex")}`),
    0o600,
  );
  print(`wrote ${unset.join(", ")} to ${relative(".", path)}`);
}

function appendLines(path: string, lines: readonly string[], mode?: number): void {
  const isOpenLine = existsSync(path) && /[^\n]$/.test(readFileSync(path, "utf8"));
  appendFileSync(path, `${isOpenLine ? "\n" : ""}${lines.join("\n")}\n`, { mode });
}

/** Keys, secrets and installed packages must not be committed. */
function ignoreInGit(path: string): void {
  const present = existsSync(path) ? readFileSync(path, "utf8") : "";
  const missing = [".a2a-team/", ".env", "node_modules/"].filter((line) => !present.split(/\r?\n/).includes(line));
  if (missing.length > 0) appendLines(path, missing);
}
