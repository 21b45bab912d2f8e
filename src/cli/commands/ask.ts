import type { TeamSettings } from "../../config/schema.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { TeamError } from "../../core/errors.ts";
import { duration } from "../../core/schema/values.ts";
import type { CallerData, Priority } from "../../core/task/extension.ts";
import { goOn } from "../../core/task/follow-ups.ts";
import { handleFor, runIdOf } from "../../core/task/handle.ts";
import { personOf } from "../../core/task/owner.ts";
import type { RemoteTask } from "../../core/task/remote-task.ts";
import { readRun, type StoredRun } from "../../team/runs/runs.ts";
import { readAttachments } from "../attachments.ts";
import { readBatch, runBatch } from "../batch.ts";
import { converse, type OutputOptions } from "../converse.ts";
import { parseData } from "../data-part.ts";
import { indexWithProgress } from "../index-progress.ts";
import { interruption } from "../interruption.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { type Credentials, type Reach, reach, reachAddress } from "../reach.ts";
import { warn } from "../terminal.ts";

interface AskOptions extends TeamOption, Credentials, OutputOptions {
  to?: string;
  file?: string[];
  data?: string;
  continue?: string;
  batch?: string;
  concurrency: number;
  skill?: string;
  priority?: Priority;
  delay?: string;
  timeout?: string;
}

interface Target extends Reach {
  after?: RemoteTask | undefined;
  currency?: TeamSettings["currency"];
}

export async function ask(words: string[], options: AskOptions): Promise<void> {
  const text = words.join(" ");
  if (options.batch && (text || options.file || options.data || options.continue)) {
    throw new TeamError("usage", "--batch takes its requests from the file.", {
      hint: "Leave out the text, --file, --data and --continue.",
    });
  }
  if (!options.batch && !text.trim() && !options.file && !options.data && !options.continue) {
    throw new TeamError("usage", "There is nothing to ask.", {
      hint: 'Give the request, as in: a2a-team ask "How much leave do I get?"',
    });
  }
  const batch = options.batch ? readBatch(options.batch) : undefined;
  const content = { text, data: parseData(options.data), files: readAttachments(options.file ?? []) };
  const data: CallerData = {
    skill: options.skill,
    priority: options.priority,
    delayMs: durationOf("--delay", options.delay),
  };
  const { connection, close, after, currency } = await targetOf(options);
  try {
    if (after && !text.trim() && !options.file && !options.data) {
      refuseSilence(after);
      const request = goOn(after.text);
      content.text = request.text;
      Object.assign(data, request.data);
    }
    if (batch) await runBatch(connection, batch, { ...options, data }, interruption().signal);
    else await converse(connection, { content, after, data }, { ...options, currency });
  } finally {
    await close();
  }
}

/** `--continue` with no words must not stand for an answer. */
function refuseSilence({ id, question }: RemoteTask): void {
  if (!question) return;
  throw new TeamError("usage", `Run ${id} waits for an answer: ${question.text}`, {
    hint: `Give it, as in: a2a-team ask --continue ${id} ${question.kind === "approval" ? "yes" : '"..."'}`,
  });
}

function durationOf(option: string, text: string | undefined): number | undefined {
  const parsed = duration.optional().safeParse(text);
  if (parsed.success) return parsed.data;
  throw new TeamError("usage", `${option} ${text} is not a duration.`, {
    hint: "Give a number and a unit, such as 30s or 10m.",
  });
}

async function continued(team: TeamFile, handle: string): Promise<StoredRun> {
  const id = runIdOf(handle);
  const run = await readRun(team, id);
  if (handle === id || handle === handleFor(id, run.task.question)) return run;
  throw new TeamError("usage", `That question of run ${id} is no longer open.`, {
    hint: `\`a2a-team show ${id}\` says how the run stands.`,
  });
}

async function targetOf(options: AskOptions): Promise<Target> {
  if (options.to && /^https?:\/\//i.test(options.to)) {
    if (!URL.canParse(options.to))
      throw new TeamError("usage", `${options.to} is not an address.`, {
        hint: "Give one such as https://example.com/agent.",
      });
    const timeoutMs = durationOf("--timeout", options.timeout);
    const connection = await reachAddress(new URL(options.to), options, timeoutMs);
    const signal = AbortSignal.timeout(30_000);
    const after =
      options.continue === undefined ? undefined : await connection.get(options.continue, { person: "", signal });
    return { connection, after, close: async () => {} };
  }
  const team = await openTeam(options.team);
  for (const warning of team.warnings) warn(warning);
  const earlier = options.continue === undefined ? undefined : await continued(team, options.continue);
  await indexWithProgress(team);
  const as = options.as ?? (earlier && personOf(earlier.row.owner));
  const reached = await reach(team, options.to ?? earlier?.agent ?? team.entry, { ...options, as });
  return { ...reached, after: earlier?.task, currency: team.settings.currency };
}
