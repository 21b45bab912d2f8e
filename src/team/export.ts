/** Writes one agent's slice of a team into a folder of its own. */

import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { stringify } from "yaml";
import { keyPath, OPERATOR, privateKeyOf, publicKeyOf } from "../access/keys.ts";
import { privateFilesOf } from "../config/private-files.ts";
import type { AgentSettings } from "../config/schema.ts";
import { secretIn } from "../config/secrets.ts";
import { sliceFile } from "../config/slice-file.ts";
import { makeStateFolder, stateDirOf } from "../config/state-folder.ts";
import type { TeamFile } from "../config/team-file.ts";
import { edgesOf, isServed } from "../config/topology.ts";
import { mapTexts, substitute } from "../config/variables.ts";
import { isAgentDefinition } from "../core/agent/define-agent.ts";
import { messageOf, TeamError } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import { keyVariablesOf } from "../core/model/providers.ts";
import { importedBy } from "../core/modules/imports.ts";
import { isPathAt } from "../core/schema/path-format.ts";
import type { Path } from "../core/schema/problem.ts";
import { toJsonSchema } from "../core/schema/standard-schema.ts";
import { codeOf } from "./agent/definition.ts";
import { isPathSetting, requireAgent } from "./load.ts";
import { addressOf, describeAgent, provesPort } from "./slices.ts";

export interface Exported {
  files: string[];
  /** What the other machine must be given, since no secret is written. */
  variables: string[];
  secretFiles: string[];
  warnings: string[];
}

const NEVER_COPIED = /^(\.git|node_modules)$/;

/** The schema of the options that the agent's module takes. Undefined if it declares none. */
async function optionsSchema(
  { dir }: TeamFile,
  name: string,
  settings: AgentSettings,
): Promise<JsonObject | undefined> {
  const code = settings.with && (await codeOf({ settings, name, dir }));
  return isAgentDefinition(code) && code.options ? toJsonSchema(code.options, "The agent's options") : undefined;
}

/**
 * The file or folder that a setting names. The schema says which settings are paths. Where no schema can know, as in
 * a program's arguments, the writer says so with `./`.
 */
function namedPath(team: TeamFile, text: string, isMarked: boolean): string | undefined {
  const given = String(substitute(text, team.variables, () => {}));
  const found = resolve(team.dir, given);
  const isPath = isMarked || /^\.\.?\//.test(given);
  return isPath && given !== "" && !isAbsolute(given) && existsSync(found) ? found : undefined;
}

/** The variables that hold the keys of an agent's models. */
function providerVariables(team: TeamFile, name: string): string[] {
  const { url, model = team.settings.model ?? [] } = requireAgent(team, name);
  const usual = url ? [] : model.filter((listed) => listed.name !== "none" && !listed.key && !listed.url);
  return usual.flatMap((listed) => keyVariablesOf(listed.name).slice(0, 1));
}

/** A secret that is written in the file itself, or as a variable's default, becomes a variable. */
function withoutSecret(text: string, path: Path): string {
  if (!secretIn(text, String(path.findLast((step) => typeof step === "string")))) return text;
  const bare = text.replace(/(\$\{\w+):-[^}]*\}/g, "$1}");
  return bare.includes("${") ? bare : `\${${path.join("_").replace(/\W/g, "_").toUpperCase()}}`;
}

/** Copies these files and folders of the team into `dir`, less those that are private. */
function copyFiles(team: TeamFile, paths: readonly string[], dir: string): Omit<Exported, "variables"> {
  const isPrivate = privateFilesOf(team).matcher();
  const isSecret = (path: string): boolean => existsSync(path) && isPrivate(realpathSync.native(path), statSync(path));
  const mayCopy = (path: string): boolean =>
    !NEVER_COPIED.test(basename(path)) && !isSecret(path) && path !== resolve(dir);
  const files: string[] = [];
  const warnings: string[] = [];
  for (const path of paths.filter(mayCopy)) {
    const inside = relative(team.dir, path);
    if (inside.split(sep)[0] === "..") {
      warnings.push(`${inside} is outside the team's folder, and was not copied.`);
      continue;
    }
    // Entry by entry, since a folder cannot be copied into itself.
    const entries = inside === "" ? readdirSync(path) : [inside];
    for (const entry of entries.filter((found) => mayCopy(join(team.dir, found)))) {
      cpSync(join(team.dir, entry), join(dir, entry), { recursive: true, filter: mayCopy });
    }
    files.push(join(dir, inside));
  }
  return { files, warnings, secretFiles: paths.filter(isSecret).map((path) => relative(team.dir, path)) };
}

function requireExportable(team: TeamFile, name: string, dir: string, force: boolean): void {
  if (!isServed(requireAgent(team, name))) {
    throw new TeamError("usage", `${name} does not run from this team file.`, {
      hint: "Export an agent that has a role or a run module.",
    });
  }
  if (resolve(dir) === team.dir || (!force && existsSync(dir) && readdirSync(dir).length > 0)) {
    throw new TeamError("usage", `${dir} is not empty.`, {
      hint: "Name a new folder, or pass --force to write over an earlier export.",
    });
  }
}

export async function exportSlice(team: TeamFile, name: string, dir: string, force: boolean): Promise<Exported> {
  requireExportable(team, name, dir, force);
  const own = requireAgent(team, name);
  const draft = sliceFile(team, name, own, (other, agent) => {
    const { description, skills } = describeAgent(other, agent);
    return { public_url: addressOf(agent), direct: provesPort(agent, addressOf(agent)), description, skills };
  });
  const warnings = unreachable(team, name);
  // A module may need the other machine's variables in order to load.
  const options = await optionsSchema(team, name, own).catch((error: unknown) => {
    warnings.push(`Of the files that its options name, only those that start with ./ are copied. ${messageOf(error)}`);
  });
  // The policy is private, so it is not copied as other files are. One from outside the folder comes into it.
  const policyFile = team.policy && relative(team.dir, team.policy.path).replace(/^\.\.[\\/](.*[\\/])?/, "");
  const paths = new Set<string>();
  const slice = mapTexts(draft, (text, path) => {
    if (policyFile && path[0] === "policy") return `./${policyFile}`;
    // Of a trigger, only the `secret` is one: `signature` names a scheme, and the rest is the run's input.
    if (path[0] === "triggers" && path.slice(2).join(".") !== "webhook.secret") return text;
    const isOption = options && path[0] === "agents" && path[2] === "with";
    const named = namedPath(team, text, isOption ? isPathAt(options, path.slice(3)) : isPathSetting(path));
    if (!named) return withoutSecret(text, path);
    for (const file of importedBy(named).files) paths.add(file);
    return text;
  });
  const variables = new Set([...own.env, ...providerVariables(team, name)]);
  substitute(slice, {}, (variable) => variables.add(variable));

  const files: string[] = [];
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, text, { mode: 0o600 });
    files.push(path);
  };
  const heading = `# ${name}'s slice of ${team.settings.name}. To change it, change the team's file and export again.\n`;
  write(join(dir, "team.yaml"), heading + stringify(slice, { aliasDuplicateObjects: false }));
  if (variables.size > 0) write(join(dir, ".env.example"), [...variables].map((variable) => `${variable}=\n`).join(""));
  const stateDir = join(dir, relative(dir, stateDirOf(join(dir, "team.yaml"))));
  makeStateFolder(stateDir);
  write(keyPath(stateDir, `${name}.pem`), privateKeyOf(team, name));
  for (const other of [OPERATOR, ...Object.keys(draft.others ?? {})]) {
    write(keyPath(stateDir, `${other}.pub`), publicKeyOf(team, other));
  }
  const copied = copyFiles(team, [...paths], dir);
  files.push(...copied.files);
  if (team.policy && policyFile) write(join(dir, policyFile), readFileSync(team.policy.path, "utf8"));
  return { ...copied, files, variables: [...variables], warnings: [...warnings, ...copied.warnings] };
}

function unreachable(team: TeamFile, name: string): string[] {
  return [name, ...edgesOf(requireAgent(team, name)).map(({ agent }) => agent)].flatMap((member) => {
    const agent = requireAgent(team, member);
    const isLoopback = isServed(agent) && /\/\/(127\.|localhost|\[::1\])/.test(addressOf(agent));
    return isLoopback
      ? [`${member} is at ${addressOf(agent)}, which no other machine reaches. Set its host and public_url.`]
      : [];
  });
}
