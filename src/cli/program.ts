/** The commands and their flags. Each command's code loads only when it runs, which keeps `--help` fast. */

import { Argument, Command, InvalidArgumentError, Option, type ParseOptionsResult } from "commander";
import { BASES } from "../core/agent/content.ts";
import { packageVersion } from "../core/modules/installation.ts";
import { PRIORITIES } from "../core/task/extension.ts";
import { runIdOf } from "../core/task/handle.ts";
import { RATINGS } from "../core/task/rating.ts";
import { GROUPINGS } from "../core/task/usage.ts";
import { WIRE_STATES } from "../core/task/wire.ts";

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** A request may start with a dash, as a list does, and is no misspelt flag for that. */
class TextTakingCommand extends Command {
  override parseOptions(args: string[]): ParseOptionsResult {
    const { operands, unknown } = super.parseOptions(args);
    const hasFlag = unknown.some((word) => /^(?:--|--?[a-z][\w-]*(?:=.*)?)$/i.test(word));
    return hasFlag ? { operands, unknown } : { operands: [...operands, ...unknown], unknown: [] };
  }
}

export function createProgram(): Command {
  const program = new Command("a2a-team")
    .description("Runs a team of A2A agents from one YAML file.")
    .version(packageVersion())
    .option("-f, --team <file>", "the team file", "team.yaml")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  program.createCommand = (name) => (name === "ask" ? new TextTakingCommand(name) : new Command(name));

  /** The command's function gets its arguments and then its options, with `team` among them. */
  function command(
    usage: string,
    description: string,
    load: () => Promise<(...args: never[]) => Promise<void>>,
  ): Command {
    const added = program.command(usage).description(description);
    for (const argument of added.registeredArguments) if (argument.name() === "run") argument.argParser(runIdOf);
    return added.action(async () => (await load())(...([...added.processedArgs, added.optsWithGlobals()] as never[])));
  }

  command(
    "init [template]",
    "write a working team into the current folder",
    async () => (await import("./commands/init.ts")).init,
  )
    .option("--list", "describe the templates")
    .option("--force", "overwrite files that exist");

  command(
    "check",
    "validate the file, ports and tools, replay the unfinished runs, and print who may call whom",
    async () => (await import("./commands/check.ts")).check,
  )
    .option("--examples", "send every skill example, and report those that fail")
    .option("--json", "print the checks, the triggers and the runs at risk as one JSON object")
    .option("--schema", "print the team file's JSON Schema");

  command("up", "run a process for each agent, and the console", async () => (await import("./commands/up.ts")).up)
    .option("--single-process", "run all agents in this process, which shares their secrets")
    .addOption(new Option("--watch", "reload whenever the team's files change").conflicts("singleProcess"))
    .option("--detach", "keep running in the background");

  command(
    "reload",
    "have the running team take up its team file, .env and code, refusing no request",
    async () => (await import("./commands/reload.ts")).reload,
  )
    .option("--all", "replace every agent's processes, changed or not")
    .option("--json", "print JSON");

  command(
    "down",
    "stop a running team, once its calls in flight have finished",
    async () => (await import("./commands/down.ts")).down,
  );

  command(
    "status",
    "show each agent's health, address and queue",
    async () => (await import("./commands/status.ts")).status,
  ).option("--json", "print JSON");

  command(
    "serve <agent>",
    "run one agent alone, in this process",
    async () => (await import("./commands/serve.ts")).serve,
  )
    .option("--port <port>", "listen on this port", positive)
    .addOption(new Option("--worker", "take tasks from the shared queue, and listen on no port").conflicts("port"));

  command(
    "ask [text...]",
    "send a request, starting the team for it if none is up",
    async () => (await import("./commands/ask.ts")).ask,
  )
    .option("--to <agent-or-url>", "ask this agent, or any A2A agent by its address")
    .option("--file <path>", "attach a file; may be repeated", collect)
    .option("--data <json>", "send this JSON as a data part")
    .option("--continue <run>", "answer a run that waits, or go on with its conversation")
    .option("--out <dir>", "write the result's files here")
    .option("--force", "let --out overwrite files")
    .option("--json", "print the result as JSON")
    .option("--batch <file>", 'send each line\'s {"text", "data", "files"}, and print one result a line')
    .option("--concurrency <n>", "how many lines of a batch run at once", positive, 8)
    .option("--skill <id>", "ask for this skill")
    .addOption(new Option("--priority <level>", "the run's place in every queue").choices(PRIORITIES))
    .option("--delay <duration>", "start after this long, such as 10m")
    .option("--timeout <duration>", "with --to URL, give up after this long; by default 5m, and 0 never")
    .option("--as <client>", "ask as this client of the team file; by default, the first")
    .option("--token <token>", "send this bearer token; A2A_TEAM_TOKEN goes only to this team, or to A2A_TEAM_URL");

  command(
    "mcp",
    "serve an agent as an MCP server on standard input and output, starting the team if none is up",
    async () => (await import("./commands/mcp.ts")).mcp,
  )
    .option("--to <agent>", "serve this agent; by default, the entry")
    .option("--as <client>", "ask as this client of the team file; by default, the first")
    .option("--token <token>", "send this bearer token");

  command(
    "emit <name>",
    "send an event to the tasks that wait for it",
    async () => (await import("./commands/emit.ts")).emit,
  )
    .option("--to <agent>", "the agent whose tasks wait; by default, the only one with events_from, or the entry")
    .option("--data <json>", "the event's data")
    .option("--key <key>", "an idempotency key: events of one name and key count once")
    .option("--as <client>", "send as this client; by default, the first of the agent's events_from")
    .option("--token <token>", "send this bearer token")
    .option("--json", "print JSON");

  command("runs", "list past runs, the latest first", async () => (await import("./commands/runs.ts")).runs)
    .option("--limit <n>", "how many", positive, 20)
    .addOption(new Option("--state <state>", "only runs in this state").choices(Object.keys(WIRE_STATES)))
    .option("--search <words>", "only runs whose request and answer hold these words, in any order")
    .option("--person <name>", "only this person's runs")
    .option("--since <date>", "only runs begun on this day of UTC or later, such as 2026-12-01")
    .addOption(
      new Option("--basis <basis>", "only answers that rest on this; none is what nobody could answer").choices(BASES),
    )
    .addOption(new Option("--rated <rating>", "only runs that their person rated so").choices(RATINGS))
    .option("--before <run>", "only runs begun before this one, for the next page", runIdOf)
    .addOption(
      new Option("--stats", "count who asked, and which checks and agents fail most often").implies({ limit: 1000 }),
    )
    .option("--json", "print JSON");

  command("usage", "add up runs, tokens and cost", async () => (await import("./commands/usage.ts")).usage)
    .addOption(new Option("--by <what>", "one row for each").choices(GROUPINGS).default("person"))
    .option("--since <date>", "from this day of UTC on, such as 2026-12-01")
    .option("--person <name>", "only this person's")
    .addOption(new Option("--csv", "print a sheet").conflicts("json"))
    .option("--json", "print JSON");

  command("rate <run>", "say whether a run's answer was good", async () => (await import("./commands/rate.ts")).rate)
    .addArgument(new Argument("<rating>").choices(RATINGS))
    .option("--note <text>", "say why")
    .option("--as <client>", "refuse unless the run is this person's")
    .option("--json", "print JSON");

  command(
    "advise",
    "propose changes to the team's files, from its past runs",
    async () => (await import("./commands/advise.ts")).advise,
  )
    .option("--limit <n>", "how many of the latest runs to read", positive, 200)
    .addOption(
      new Option("--cause <cause>", "only faults of this cause").choices([
        "check",
        "requirement",
        "route",
        "limit",
        "approval",
        "unanswered",
        "rating",
      ]),
    )
    .option("--json", "print JSON");

  command("show <run>", "show a run", async () => (await import("./commands/show.ts")).show)
    .option("--prompts", "print each model call: its messages, tools, reply, tokens and cost")
    .addOption(
      new Option("--case", "print it as a case for `eval`; --out then writes the files that it was sent").conflicts([
        "prompts",
        "events",
        "audit",
      ]),
    )
    .option("--as <client>", "show only what this client may see")
    .option("--events", "print its A2A events as JSON lines")
    .option("--audit", "print each decision and approval, with verdicts, files and cost")
    .option("--out <dir>", "write its files here")
    .option("--force", "let --out overwrite files")
    .option("--json", "print JSON");

  command(
    "verify <dir>",
    "check the files that --out wrote, or a branch, against their verdicts, offline",
    async () => (await import("./commands/verify.ts")).verify,
  )
    .option(
      "--branch <name>",
      "check this branch or commit in place of the files; <dir> may then be the verdicts' file",
    )
    .option("--base <name>", "with --branch, what it is to be merged into; by default HEAD, or else the main branch")
    .option("--repo <dir>", "with --branch, its repository; by default the current folder's")
    .option("--key <file>", "trust this reviewer's public key in place of the team's; may be repeated", collect)
    .option("--json", "print JSON");

  command(
    "cancel <run>",
    "cancel a run and all that it started",
    async () => (await import("./commands/cancel.ts")).cancel,
  )
    .option("--token <token>", "send this bearer token")
    .option("--json", "print JSON");

  command(
    "retry <run>",
    "run a failed run again, reusing the steps that it finished",
    async () => (await import("./commands/retry.ts")).retry,
  )
    .option("--from <step>", "run any ended run again from this step, as `show` numbers them; 0 is the start")
    .option("--token <token>", "send this bearer token")
    .option("--out <dir>", "write the result's files here")
    .option("--force", "let --out overwrite files")
    .option("--json", "print the result as JSON");

  command(
    "eval <file>",
    "run a file of cases against a scratch copy of the team",
    async () => (await import("./commands/eval.ts")).evaluate,
  )
    .addOption(new Option("--record <dir>", "keep the models' replies here").conflicts("replay"))
    .option("--replay <dir>", "use the replies that were kept here, and call no model")
    .option("--concurrency <n>", "how many cases run at once", positive, 4)
    .option("--junit <file>", "write a JUnit report")
    .option("--json", "print { passed, failed, cases }");

  for (const [name, usage, description] of [
    ["approvals", "approvals", "list what waits for the approval of your groups"],
    ["approve", "approve <id>", "approve someone else's request"],
    ["deny", "deny <id>", "deny someone else's request"],
  ] as const) {
    command(usage, description, async () => (await import("./commands/approvals.ts"))[name])
      .option("--as <client>", "act as this client of the team file; by default, the first")
      .option("--token <token>", "send this bearer token")
      .option("--json", "print JSON");
  }

  command(
    "memory",
    "list what the agents remember of you, or erase it",
    async () => (await import("./commands/memory.ts")).memory,
  )
    .addArgument(new Argument("[action]").choices(["erase"]))
    .argument("[key]", "by default, `erase` takes every key")
    .option("--to <agent>", "only at this agent")
    .option("--as <client>", "as this client of the team file; by default, the first")
    .option("--token <token>", "send this bearer token")
    .option("--json", "print JSON");

  command(
    "erase [run]",
    "list all that the agents keep of a run or a person, and with --yes remove it for good",
    async () => (await import("./commands/erase.ts")).erase,
  )
    .option("--person <name>", "every run of this person, their kept documents and their memory")
    .option("--yes", "erase what is listed")
    .option("--as <client>", "as this client, who may erase only what is their own unless they are an admin")
    .option("--json", "print JSON");

  command(
    "store",
    "copy the SQLite history to the team file's Postgres store",
    async () => (await import("./commands/store.ts")).store,
  ).addArgument(new Argument("<action>").choices(["copy"]));

  command(
    "backup <file>",
    "save one moment of the team, running or not, as a .tar.gz",
    async () => (await import("./commands/backup.ts")).backup,
  )
    .option("--force", "replace the file if it exists")
    .option("--json", "print JSON");

  command(
    "restore <file>",
    "give a team that has no state that of a backup",
    async () => (await import("./commands/backup.ts")).restore,
  ).option("--json", "print JSON");

  command("index", "bring the document indexes up to date", async () => (await import("./commands/index.ts")).index);

  command(
    "export <agent> <dir>",
    "write one agent's slice of the team, to serve on another machine",
    async () => (await import("./commands/export.ts")).exportAgent,
  ).option("--force", "write over an earlier export");

  command(
    "login <agent>",
    "sign a files agent in to Google Drive",
    async () => (await import("./commands/login.ts")).login,
  );

  command("keys", "print an agent's public key, or replace keys", async () => (await import("./commands/keys.ts")).keys)
    .addArgument(new Argument("<action>").choices(["show", "rotate"]))
    .argument("[agent]", "by default, `show` takes the entry and `rotate` takes every agent");

  return program;
}

/** What every command is given. */
export interface TeamOption {
  team: string;
}
