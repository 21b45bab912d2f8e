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

function runArgument(usage = "<run>"): Argument {
  return new Argument(usage, "the run's id, as `ask` and `runs` print it").argParser(runIdOf);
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
  function command(name: string, summary: string, load: () => Promise<(...args: never[]) => Promise<void>>): Command {
    const added = program.command(name).summary(summary).description(summary);
    return added.action(async () => (await load())(...([...added.processedArgs, added.optsWithGlobals()] as never[])));
  }

  command("init", "write a working team into the current folder", async () => (await import("./commands/init.ts")).init)
    .description(
      "Writes a working team into the current folder. A folder that exists, such as your own docs/, is used as it is and gets no samples.",
    )
    .argument("[template]", "the template to start from; by default, office")
    .option("--list", "describe the templates")
    .option("--force", "overwrite files that exist");

  command(
    "check",
    "validate the file, ports and tools, replay the unfinished runs, and print who may call whom",
    async () => (await import("./commands/check.ts")).check,
  )
    .description(
      "Validates the team file, its modules, ports and tools, and makes one tiny call to each model. Prints who may call whom, what the policy would decide, when each trigger fires, and which unfinished runs today's code would break. Exits 1 if any line says FAIL, and 2 for a fault in the file or a busy port. See docs/changing-code.md.",
    )
    .option("--examples", "send every skill example to a scratch copy of the team, with its real models")
    .option("--json", "print { valid, checks, triggers, policy }")
    .option("--schema", "print the team file's JSON Schema");

  command("up", "run a process for each agent, and the console", async () => (await import("./commands/up.ts")).up)
    .description(
      "Runs a process for each agent, restarts one that dies or hangs, and serves the console. See docs/operating.md and docs/console.md.",
    )
    .option("--single-process", "run all agents in this process, which shares their secrets")
    .addOption(new Option("--watch", "reload whenever the team's files change").conflicts("singleProcess"))
    .option("--quiet", "write the agents' logs to their files only")
    .option("--detach", "keep running in the background, as with --quiet");

  command(
    "reload",
    "have the running team take up its team file, .env and code, refusing no request",
    async () => (await import("./commands/reload.ts")).reload,
  )
    .description(
      "Has the running team take up its team file, .env and code, refusing no request. See docs/operating.md.",
    )
    .option("--all", "replace every agent's processes, changed or not")
    .option("--json", "print JSON");

  command(
    "down",
    "stop a running team, once its calls in flight have finished",
    async () => (await import("./commands/down.ts")).down,
  ).description(
    "Stops a running team. Calls in flight get as long as `drain` says, by default 60s, and unfinished tasks resume at the next start. See docs/operating.md.",
  );

  command(
    "status",
    "show each agent's health, address and queue",
    async () => (await import("./commands/status.ts")).status,
  )
    .description(
      "Shows each agent's health, address, restarts and queue, and whether the running team differs from its files. See docs/observability.md.",
    )
    .option("--json", "print JSON");

  command("serve", "run one agent alone, in this process", async () => (await import("./commands/serve.ts")).serve)
    .description("Runs one agent alone, in this process. See docs/scaling.md.")
    .argument("<agent>", "the agent's name")
    .option("--port <port>", "listen on this port", positive)
    .addOption(new Option("--worker", "take tasks from the shared queue, and listen on no port").conflicts("port"));

  command(
    "ask",
    "send a request, starting the team for it if none is up",
    async () => (await import("./commands/ask.ts")).ask,
  )
    .description(
      "Sends a request to the running team, or else starts a private one on free ports for it. In a terminal it shows who is doing what, streams the answer, and puts an agent's questions to you. Elsewhere a question ends the command with code 3, and --continue answers it. Several may run at once, and Ctrl-C cancels only its own run. Other unfinished runs resume under `up` or `serve`, not under `ask`.",
    )
    .argument("[text...]", "the request")
    .option("--to <agent-or-url>", "ask this exposed agent, or any A2A agent by its address, which needs no team file")
    .option(
      "--file <path>",
      "attach a file; may be repeated, up to 45 MB in all. Files whose names clash keep their folders",
      collect,
    )
    .option("--data <json>", "send this JSON as a data part, with or without text")
    .option(
      "--continue <run>",
      'answer a run that waits, or else start a new run in its conversation. With no text it says "Go on."',
    )
    .option("--out <dir>", "write the result's files here, and nothing outside this folder")
    .option("--force", "let --out overwrite files")
    .option("--json", "print the result as JSON")
    .option(
      "--batch <file>",
      'send each line\'s {"text", "data", "files"}, and print one result a line; - reads standard input',
    )
    .option("--concurrency <n>", "how many lines of a batch run at once", positive, 8)
    .option("--skill <id>", "ask for this skill")
    .addOption(new Option("--priority <level>", "the run's place in every queue").choices(PRIORITIES))
    .option("--delay <duration>", "start after this long, such as 10m")
    .option("--timeout <duration>", "with --to URL, give up after this long; by default 5m, and 0 never")
    .option("--as <client>", "ask as this client of the team file; by default, the first with a token")
    .option("--token <token>", "send this bearer token; A2A_TEAM_TOKEN goes only to this team, or to A2A_TEAM_URL");

  command(
    "mcp",
    "serve an agent as an MCP server on standard input and output, starting the team if none is up",
    async () => (await import("./commands/mcp.ts")).mcp,
  )
    .description(
      "Serves an agent to an editor as an MCP server, on standard input and output. Starts the team if none is up. See docs/doors.md.",
    )
    .option("--to <agent>", "serve this agent; by default, the entry")
    .option("--as <client>", "ask as this client of the team file; by default, the first")
    .option("--token <token>", "send this bearer token");

  command("emit", "send an event to the tasks that wait for it", async () => (await import("./commands/emit.ts")).emit)
    .description("Sends an event to the tasks that wait for it. See docs/events.md.")
    .argument("<name>", "the event's name")
    .option("--to <agent>", "the agent whose tasks wait; by default, the only one with events_from, or the entry")
    .option("--data <json>", "the event's data")
    .option("--key <key>", "an idempotency key: events of one name and key count once")
    .option("--as <client>", "send as this client; by default, the first of the agent's events_from")
    .option("--token <token>", "send this bearer token")
    .option("--json", "print JSON");

  command("runs", "list past runs, the latest first", async () => (await import("./commands/runs.ts")).runs)
    .description(
      "Lists every client's past runs, the latest first. It reads the stores, so it works while the team is down.",
    )
    .option("--limit <n>", "how many to list", positive, 20)
    .addOption(new Option("--state <state>", "only runs in this state").choices(Object.keys(WIRE_STATES)))
    .option("--search <words>", "only runs whose request and answer hold these words, in any order")
    .option("--person <name>", "only this person's runs")
    .option("--since <date>", "only runs begun on this day of UTC or later, such as 2026-12-01")
    .option("--until <date>", "only runs begun on this day of UTC or earlier")
    .addOption(
      new Option("--basis <basis>", "only answers that rest on this; none is what nobody could answer").choices(BASES),
    )
    .addOption(new Option("--rated <rating>", "only runs that their person rated so").choices(RATINGS))
    .option("--before <run>", "only runs begun before this one, for the next page", runIdOf)
    .addOption(
      new Option(
        "--stats",
        "count who asked, what it cost, and which checks and agents fail most often, over the latest 1000 runs unless --limit is given",
      ).implies({
        limit: 1000,
      }),
    )
    .option("--json", "print JSON");

  command("usage", "add up runs, tokens and cost", async () => (await import("./commands/usage.ts")).usage)
    .description("Adds up runs, tokens and cost. See docs/usage.md.")
    .addOption(new Option("--by <what>", "what each row is for").choices(GROUPINGS).default("person"))
    .option("--since <date>", "from this day of UTC on, such as 2026-12-01")
    .option("--until <date>", "to the end of this day of UTC")
    .option("--person <name>", "only this person's")
    .addOption(new Option("--csv", "print CSV, for a spreadsheet").conflicts("json"))
    .option("--json", "print JSON");

  command("rate", "say whether a run's answer was good", async () => (await import("./commands/rate.ts")).rate)
    .description("Says whether a run's answer was good, on behalf of the person who asked. See docs/usage.md.")
    .addArgument(runArgument())
    .addArgument(new Argument("<rating>", "up for a good answer, down for a bad one").choices(RATINGS))
    .option("--note <text>", "say why")
    .option("--as <client>", "refuse unless the run is this person's")
    .option("--json", "print JSON");

  command(
    "advise",
    "propose changes to the team's files, from its past runs",
    async () => (await import("./commands/advise.ts")).advise,
  )
    .description(
      "Reads past runs, and prints a diff that would improve the team file and the policy. It changes nothing. See docs/autopilot.md.",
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

  command("show", "show a run", async () => (await import("./commands/show.ts")).show)
    .description(
      "Shows any client's run and its steps. It reads the stores, so it works while the team is down. See docs/evals.md, and for the audit docs/policy.md.",
    )
    .addArgument(runArgument())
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
    .option("--out <dir>", "write its files and verdicts here")
    .option("--force", "let --out overwrite files")
    .option("--json", "print JSON");

  command(
    "verify",
    "check the files that --out wrote, or a branch, against their verdicts, offline",
    async () => (await import("./commands/verify.ts")).verify,
  )
    .description(
      "Checks the files that --out wrote, or a branch, against their signed verdicts. It works offline, with the team's keys or --key. See docs/verdicts.md.",
    )
    .argument("<dir>", "the folder that --out wrote")
    .option(
      "--branch <name>",
      "check this branch or commit in place of the files; <dir> may then be the verdicts' file",
    )
    .option("--base <name>", "with --branch, what it is to be merged into; by default HEAD, or else the main branch")
    .option("--repo <dir>", "with --branch, its repository; by default the current folder's")
    .option("--key <file>", "trust this reviewer's public key in place of the team's; may be repeated", collect)
    .option("--json", "print JSON");

  command("cancel", "cancel a run and all that it started", async () => (await import("./commands/cancel.ts")).cancel)
    .addArgument(runArgument())
    .option("--token <token>", "send this bearer token")
    .option("--json", "print JSON");

  command(
    "retry",
    "run a failed run again, reusing the steps that it finished",
    async () => (await import("./commands/retry.ts")).retry,
  )
    .description(
      "Starts a new run that reuses a failed one's finished steps, and its idempotency keys. See docs/durability.md and docs/evals.md.",
    )
    .addArgument(runArgument())
    .option("--from <step>", "run any ended run again from this step, as `show` numbers them; 0 is the start")
    .option("--token <token>", "send this bearer token")
    .option("--out <dir>", "write the result's files here")
    .option("--force", "let --out overwrite files")
    .option("--json", "print the result as JSON");

  command(
    "eval",
    "run a file of cases against a scratch copy of the team",
    async () => (await import("./commands/eval.ts")).evaluate,
  )
    .description(
      "Runs a file of cases against a scratch copy of the team, and exits 1 if one fails. See docs/evals.md.",
    )
    .argument("<file>", "the YAML file of cases")
    .addOption(new Option("--record <dir>", "keep the models' replies here").conflicts("replay"))
    .option("--replay <dir>", "use the replies that were kept here, and call no model")
    .option("--concurrency <n>", "how many cases run at once", positive, 4)
    .option("--junit <file>", "write a JUnit report")
    .option("--json", "print { passed, failed, cases }");

  for (const [name, summary] of [
    ["approvals", "list what waits for the approval of your groups"],
    ["approve", "approve someone else's request"],
    ["deny", "deny someone else's request"],
  ] as const) {
    const added = command(name, summary, async () => (await import("./commands/approvals.ts"))[name]);
    if (name !== "approvals") added.argument("<id>", "the request's id, as `approvals` prints it");
    added
      .description(`${summary}. See docs/approvals.md.`)
      .option("--as <client>", "act as this client of the team file; by default, the first")
      .option("--token <token>", "send this bearer token")
      .option("--json", "print JSON");
  }

  command(
    "memory",
    "list what the agents remember of you, or erase it",
    async () => (await import("./commands/memory.ts")).memory,
  )
    .description("Lists what the agents remember of you, or erases it. See docs/memory.md.")
    .addArgument(new Argument("[action]", "erases in place of listing").choices(["erase"]))
    .argument("[key]", "the key to erase; by default, every key")
    .option("--to <agent>", "only at this agent")
    .option("--as <client>", "as this client of the team file; by default, the first")
    .option("--token <token>", "send this bearer token")
    .option("--json", "print JSON");

  command(
    "erase",
    "list all that the agents keep of a run or a person, and with --yes remove it for good",
    async () => (await import("./commands/erase.ts")).erase,
  )
    .description(
      "Lists all that the agents keep of a run or a person, and with --yes removes it for good. See docs/erasing.md.",
    )
    .addArgument(runArgument("[run]"))
    .option("--person <name>", "every run of this person, their kept documents and their memory")
    .option("--yes", "erase what is listed")
    .option("--as <client>", "as this client, who may erase only what is their own unless they are an admin")
    .option("--json", "print JSON");

  command(
    "store",
    "copy the SQLite history to the team file's Postgres store",
    async () => (await import("./commands/store.ts")).store,
  )
    .description("Copies the SQLite history to the team file's Postgres store. See docs/scaling.md.")
    .addArgument(new Argument("<action>", "what to do").choices(["copy"]));

  command(
    "backup",
    "save one moment of the team, running or not, as a .tar.gz",
    async () => (await import("./commands/backup.ts")).backup,
  )
    .description("Saves one moment of the team, running or not, as a .tar.gz. See docs/backup.md.")
    .argument("<file>", "the archive to write")
    .option("--force", "replace the file if it exists")
    .option("--json", "print JSON");

  command(
    "restore",
    "give a team that has no state that of a backup",
    async () => (await import("./commands/backup.ts")).restore,
  )
    .description("Gives a team that has no state yet the state of a backup. See docs/backup.md.")
    .argument("<file>", "an archive that `backup` wrote")
    .option("--json", "print JSON");

  command(
    "index",
    "bring the document indexes up to date",
    async () => (await import("./commands/index.ts")).index,
  ).description("Brings the document indexes up to date, as `ask` and `up` also do. See docs/documents.md.");

  command(
    "export",
    "write one agent's slice of the team, to serve on another machine",
    async () => (await import("./commands/export.ts")).exportAgent,
  )
    .description("Writes one agent's part of the team, to serve on another machine. See docs/access.md.")
    .argument("<agent>", "the agent's name")
    .argument("<dir>", "the folder to write")
    .option("--force", "write over an earlier export");

  command("login", "sign a files agent in to Google Drive", async () => (await import("./commands/login.ts")).login)
    .description("Signs a files agent in to Google Drive. See docs/files.md.")
    .argument("<agent>", "the agent's name");

  command("keys", "print an agent's public key, or replace keys", async () => (await import("./commands/keys.ts")).keys)
    .description("Prints an agent's public key, or replaces agents' keys. See docs/access.md.")
    .addArgument(new Argument("<action>", "print a key, or replace keys").choices(["show", "rotate"]))
    .argument("[agent]", "whose key; by default, `show` takes the entry and `rotate` takes every agent");

  return program;
}

/** What every command is given. */
export interface TeamOption {
  team: string;
}
