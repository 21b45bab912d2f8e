import { dirname, isAbsolute, join, resolve } from "node:path";
import { isMap } from "yaml";
import type * as z from "zod";
import { TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { type Path, type Problem, suggest } from "../core/schema/problem.ts";
import { accessProblems, guessableTokens } from "./access-problems.ts";
import { idleRules } from "./idle-rules.ts";
import { namesakesOf } from "./namesakes.ts";
import { brokenPolicy, type Policy, readPolicy } from "./policy.ts";
import { findPrivateFiles } from "./private-files.ts";
import { parseInto } from "./problems.ts";
import {
  type AgentSettings,
  elsewhere,
  type RoleKeys,
  roleAgent,
  runAgent,
  type TeamSettings,
  teamOutline,
  urlAgent,
} from "./schema.ts";
import { stateDirOf } from "./state-folder.ts";
import { assignPorts, topologyProblems, withoutDisabled } from "./topology.ts";
import { readVariables, substitute, type Variables } from "./variables.ts";
import { parseYaml, readYamlText } from "./yaml-file.ts";

export interface TeamFile {
  path: string;
  dir: string;
  stateDir: string;
  /** Where a scratch copy of a team finds the real one's downloads. */
  cacheDir?: string;
  /** It has A2A_TEAM_SECRET, and so has another team of its name in its folder. */
  sharesSecret?: boolean;
  /** The paths of its own settings and secret files, and those of the other teams in its folder. */
  privateFiles: string[];
  settings: TeamSettings;
  policy: Policy | undefined;
  entry: string;
  /** The enabled agents, in file order. Each that runs here has a port. */
  agents: Map<string, AgentSettings>;
  variables: Variables;
  /** The file as it was written, with its variables unread. */
  written: Record<string, unknown>;
  /** The agents that `enabled_if` leaves out. */
  leftOut: string[];
  warnings: string[];
  /** Those of the warnings that name a rule which can never match. */
  idleRules: string[];
  /** An error that gives each problem's line and column. */
  errorFor(problems: readonly Problem[]): TeamError;
  /** Such as `team.yaml:7:5`. */
  placeOf(path: Path): string;
}

export interface ReadOptions {
  roles: RoleKeys;
  environment?: Variables | undefined;
  /**
   * Whether the value at this path is needed, so that an unset variable in it is an error. By default all are.
   * A trigger's path comes with the agent that it goes `to`.
   */
  needs?: ((path: Path, to?: string) => boolean) | undefined;
  /** Texts to read in place of the team file and the policy, by their whole paths. */
  texts?: ReadonlyMap<string, string> | undefined;
}

export function readTeamFile(file: string, options: ReadOptions): TeamFile {
  const path = resolve(file);
  const dir = dirname(path);
  const { document, written, errorFor, placeOf } = parseYaml(file, options.texts?.get(path) ?? readText(file));
  if (!isObject(written)) throw errorFor([{ path: [], message: "Expected a mapping with version, name and agents" }]);

  const variables = readVariables(dirname(file), options.environment ?? process.env);
  const references: { name: string; path: Path; found: boolean }[] = [];
  const raw = substitute(written, variables, (name, at, found) => references.push({ name, path: at, found }));
  const problems: Problem[] = [];
  const outline = parseInto(problems, teamOutline, raw, []);
  const listed = document.get("agents");
  const rawAgents = isObject(raw) && isObject(raw.agents) ? raw.agents : {};
  // An object would put names that are numbers first, so the order comes from the document.
  const order = isMap(listed) ? listed.items.map(({ key }) => String(key)) : [];
  const all = new Map<string, AgentSettings>();
  for (const name of new Set([...order.filter((key) => Object.hasOwn(rawAgents, key)), ...Object.keys(rawAgents)])) {
    const agent = parseAgent(problems, rawAgents[name], ["agents", name], options.roles);
    if (agent) all.set(name, agent);
  }
  for (const [name, other] of Object.entries(outline?.others ?? {}))
    if (!all.has(name)) all.set(name, elsewhere(other));

  const entry = outline?.entry ?? all.keys().next().value ?? "";
  const disabled = [...all].filter(([, agent]) => agent.enabled_if && !variables[agent.enabled_if]);
  for (const { name, path: at, found } of references) {
    // A model whose key is unset is passed over when it is needed, and its variable is named then.
    const isModelKey = at.includes("model") && at.at(-1) === "key";
    const to = at[0] === "triggers" ? (outline?.triggers?.[String(at[1])]?.to ?? entry) : undefined;
    const leftOut = disabled.some(([agent]) => agent === (at[0] === "agents" ? at[1] : to));
    if (found || isModelKey || leftOut || options.needs?.(at, to) === false) continue;
    problems.push({
      path: at,
      message: `${name} is not set. Set it in the environment or in ${join(dirname(file), ".env")}`,
    });
  }
  if (!outline || problems.length > 0) throw errorFor(problems);

  const { agents: _unread, others: _merged, ...settings } = outline;
  const placed = assignPorts(all, settings.port, entry);
  const agents = withoutDisabled(
    placed,
    disabled.map(([name]) => name),
  );
  problems.push(...topologyProblems(placed, agents, settings, entry), ...accessProblems(agents, settings));
  if (problems.length > 0) throw errorFor(problems);
  const warnings = disabled.map(([name, agent]) => `${name} is left out, because ${agent.enabled_if} is not set.`);
  const policy = policyOf({ dir, settings, agents, errorFor }, file, options);
  // An exported slice does not know every agent that the rules name.
  const idle = policy && !outline.others ? idleRules(policy, [...all.keys()]) : [];
  return {
    path,
    dir,
    stateDir: stateDirOf(path),
    sharesSecret: !!variables.A2A_TEAM_SECRET && namesakesOf({ path, variables, settings }).length > 0,
    privateFiles: findPrivateFiles(path, variables),
    settings,
    entry,
    agents,
    variables,
    written,
    leftOut: disabled.map(([name]) => name),
    warnings: [...warnings, ...guessableTokens(agents, settings), ...idle],
    idleRules: idle,
    errorFor,
    placeOf,
    policy,
  };
}

function policyOf(
  team: Parameters<typeof readPolicy>[0],
  file: string,
  { needs, texts }: ReadOptions,
): Policy | undefined {
  const { policy: given } = team.settings;
  if (!given) return undefined;
  try {
    return readPolicy(team, given, isAbsolute(given) ? given : join(dirname(file), given), texts);
  } catch (error) {
    if (needs?.(["policy"]) !== false) throw error;
    return brokenPolicy(resolve(team.dir, given), error);
  }
}

function readText(file: string): string {
  return readYamlText(file, (isMissing, cause) =>
    isMissing
      ? new TeamError("team_file_missing", `There is no ${file}.`, {
          hint: "Run `a2a-team init` to write one, or name yours with -f.",
        })
      : new TeamError("team_file_invalid", `${file} cannot be read: ${cause}.`, {
          hint: "A team file is YAML, saved as UTF-8.",
        }),
  );
}

function parseAgent(problems: Problem[], raw: unknown, path: Path, roles: RoleKeys): AgentSettings | undefined {
  const kinds = ["role", "run", "url"];
  const given = isObject(raw) ? kinds.filter((kind) => kind in raw) : [];
  if (!isObject(raw) || given.length !== 1) {
    const near = Object.keys(isObject(raw) && given.length === 0 ? raw : {}).find((key) =>
      suggest(key, kinds).endsWith("?"),
    );
    const message = near
      ? `Unknown key "${near}". ${suggest(near, kinds)}`
      : "An agent has exactly one of role, run and url";
    problems.push({ path: near ? [...path, near] : path, message, onKey: true });
    return undefined;
  }
  const role = String(raw.role);
  if ("role" in raw && !Object.hasOwn(roles, role)) {
    problems.push({
      path: [...path, "role"],
      message: `There is no role "${role}". ${suggest(role, Object.keys(roles))}`,
    });
    return undefined;
  }
  const schema: z.ZodType = "run" in raw ? runAgent : "url" in raw ? urlAgent : roleAgent(role, roles[role] ?? {});
  const agent = parseInto(problems, schema, raw, path) as Partial<AgentSettings> | undefined;
  return agent && ({ calls: [], env: [], ...agent } as AgentSettings);
}
