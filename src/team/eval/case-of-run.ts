/** A run, with the conversation that led to it, as a file that `eval` takes. */

import { basename, join } from "node:path";
import { stringify } from "yaml";
import type { TeamFile } from "../../config/team-file.ts";
import { clientNameOf } from "../../config/triggers.ts";
import { auditOf } from "../../core/task/audit.ts";
import { callerData } from "../../core/task/extension.ts";
import { personOf } from "../../core/task/owner.ts";
import { fromParts, withBytes } from "../../core/task/parts.ts";
import type { RemoteTask } from "../../core/task/remote-task.ts";
import { resultOf } from "../../core/task/result.ts";
import type { Part } from "../../core/task/wire.ts";
import { splitCitations } from "../../core/text/citations.ts";
import type { TaskLog } from "../../store/task-log.ts";
import { type RunStep, readInside } from "../runs/inside.ts";
import { type StoredRun, withRun } from "../runs/runs.ts";
import type { Expectation, Turn } from "./cases.ts";
import { toolsOf } from "./expectations.ts";

interface CaseFile {
  cases: object[];
  yaml: string;
  /** The attachments, under the paths by which the case names them. */
  files: { path: string; bytes: Uint8Array | undefined }[];
  /** Some earlier answers came from the client, and not from this team. */
  hasForeign: boolean;
}

interface Said extends Pick<Turn, "skill" | "attached"> {
  parts: Part[];
  /** A client resent it, and no run of this team had answered it. */
  isForeign?: boolean;
}

const MAX_FIGURES = 3;
const OPENING_WORDS = 8;

/** A task's request, and the person's answers to its questions. A retry reuses the answers that its earlier try had. */
async function saidIn(log: TaskLog, id: string): Promise<Said[]> {
  const events = await log.events(id);
  const request = events.find((event) => event.type === "task_submitted")?.message;
  if (!request) return [];
  const { skill, attached, retryOf } = callerData(request);
  const answers = events.flatMap((event) =>
    event.type === "question_answered" && !event.decided ? event.message : [],
  );
  const reused = retryOf && answers.length === 0 ? (await saidIn(log, retryOf)).slice(1) : [];
  return [{ parts: request.parts, skill, attached }, ...reused, ...answers];
}

async function conversationOf(log: TaskLog, id: string): Promise<Said[]> {
  const events = await log.events(id);
  const submitted = events.find((event) => event.type === "task_submitted");
  const earlier = events.findLast((event) => event.type === "history_frozen")?.earlier ?? submitted?.earlier ?? [];
  const said: Said[] = [];
  for (const turn of [...(submitted?.transcript ?? earlier), id])
    said.push(...(typeof turn === "string" ? await saidIn(log, turn) : [{ parts: turn.input, isForeign: true }]));
  return said;
}

/** A model words an answer differently each time, and its figures least so. */
function gistOf(text: string): string[] {
  const plain = splitCitations(text)
    .map((piece) => (piece.numbers ? "\n" : piece.text))
    .join("");
  const figures = [...new Set(plain.match(/\b\d+(?:[.,]\d+)*/g))].slice(0, MAX_FIGURES);
  const opening = plain.trim().split("\n")[0]?.split(" ").slice(0, OPENING_WORDS).join(" ").trim();
  return figures.length > 0 ? figures : opening ? [opening] : [];
}

/** A retry's timeline lacks what happened in the steps that it reused. */
function expectationOf(task: RemoteTask, reused: readonly RunStep[]): Expectation {
  const { state, text, sources, basis, data, agents: working, review } = resultOf(task);
  const agents = [...new Set([...working, ...reused.map(({ agent }) => agent)])];
  const isDeclined = auditOf(task, "").approvals.some(({ answer }) => answer === "declined");
  const some = (items: string[]): string[] | undefined => (items.length > 0 ? [...new Set(items)] : undefined);
  return {
    state,
    contains: some(gistOf(text)),
    source: some(sources.flatMap(({ file, url, title }) => file ?? url ?? title ?? [])),
    basis: basis ?? undefined,
    // Beside a text, data tends to hold the ids and times of that one run.
    data: text ? undefined : (data ?? undefined),
    agents: agents.length > 1 ? agents : undefined,
    tools: some(toolsOf(task)) ?? (isDeclined && reused.length === 0 ? [] : undefined),
    review: review === "none" ? undefined : review,
  };
}

export async function caseOf(team: TeamFile, { agent, row, task }: StoredRun, folder = ""): Promise<CaseFile> {
  const attachments: CaseFile["files"] = [];
  let hasForeign = false;
  const turns = await withRun(team, row.id, async (log) => {
    const found: Turn[] = [];
    const taken = new Set<string>();
    for (const { parts, skill, attached, isForeign = false } of await conversationOf(log, row.id)) {
      hasForeign ||= isForeign;
      const { text, data, files = [] } = await withBytes(fromParts(parts, (file) => log.files.read(file)));
      const paths = files.map(({ name, bytes }) => {
        const path = join(folder, taken.has(basename(name)) ? String(taken.size) : "", basename(name));
        taken.add(basename(name)).add(`/${path}`);
        attachments.push({ path, bytes });
        return path;
      });
      found.push({ text: text || undefined, data, files: paths.length > 0 ? paths : undefined, skill, attached });
    }
    return found;
  });
  const person = clientNameOf(personOf(row.owner));
  const { steps } = await readInside(team, { agent, row });
  const one = {
    ...(turns.length === 1 ? turns[0] : { turns }),
    to: agent === team.entry ? undefined : agent,
    as: team.settings.clients?.[person] ? person : undefined,
    expect: expectationOf(
      task,
      steps.filter(({ reused }) => reused),
    ),
  };
  const cases = [one];
  return { cases, yaml: stringify({ cases }, { lineWidth: 0 }), files: attachments, hasForeign };
}
