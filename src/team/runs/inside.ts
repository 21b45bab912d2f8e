/** A run's steps and model calls at every agent. They are read from the stores: A2A does not carry them. */

import { anonymousOf } from "../../config/access-settings.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import { clientNameOf } from "../../config/triggers.ts";
import type { ErrorInfo } from "../../core/errors.ts";
import { PRIVATE_MESSAGE } from "../../core/model/model.ts";
import { redactor } from "../../core/redaction/logger.ts";
import type { LoggedEvent } from "../../core/task/events.ts";
import { type ModelCall, modelCallsIn } from "../../core/task/model-calls.ts";
import { Recording } from "../../runtime/journal/recording.ts";
import { openStore } from "../../store/open.ts";
import type { Store } from "../../store/store.ts";
import { storeLocationOf } from "../load.ts";
import { teamSecrets } from "../slices.ts";

export interface RunStep {
  /** What `retry --from` takes. */
  step: string;
  agent: string;
  label: string;
  /** Its result is that of the run which this one retried. */
  reused: boolean;
  error: ErrorInfo | undefined;
  /** It was begun, and its task ended before it did. */
  isCutOff: boolean;
}

interface Inside {
  steps: RunStep[];
  calls: ModelCall[];
}

interface Place {
  agent: string;
  task: string;
  /** The number of the call that led here, with a dot. Null under a call that the last try did not make. */
  prefix: string | null;
  reused: boolean;
}

const SEAL = /\[secret [\da-f]{16}\]/g;

/** Whoever names no client has the state folder and the team file, and so all that an admin has. */
export function isAdmin({ settings }: TeamFile, person: string | undefined): boolean {
  if (person === undefined || (person === "local" && anonymousOf(settings) === "local")) return true;
  return settings.clients?.[clientNameOf(person)]?.admin === true;
}

/** By the journal's key, the peer's tasks that a call has started, in any try of this task. */
function childrenIn(events: readonly LoggedEvent[]): Map<string, string[]> {
  const children = new Map<string, string[]>();
  for (const { key, taskId } of events.filter((event) => event.type === "child_attached"))
    children.set(key, [...new Set(children.get(key)).add(taskId)]);
  return children;
}

async function walk(eventsOf: (place: Place) => Promise<LoggedEvent[]>, place: Place, found: Inside): Promise<void> {
  const { agent, prefix } = place;
  const events = await eventsOf(place);
  const recording = new Recording(events);
  const inherited = new Recording(events.filter(({ type }) => type === "operation_inherited"));
  const numbers = new Map([...recording.started.keys()].map((key, index) => [key, `${prefix}${index + 1}`]));
  const stepOf = (key = ""): string | null => (prefix === null ? null : (numbers.get(key) ?? null));
  const labels = new Map(
    events.flatMap((event) => (event.type === "operation_started" ? [[event.key, event.label]] : [])),
  );
  const children = childrenIn(events);
  const hasEnded = events.some(({ type }) => type === "task_ended");
  if (!place.reused) for (const call of modelCallsIn(events, agent, stepOf)) found.calls.push(call);
  for (const key of new Set([...numbers.keys(), ...children.keys()])) {
    const [step, label = "", outcome] = [stepOf(key), labels.get(key), recording.finished.get(key)];
    const earlier = inherited.reusable(key);
    const reused = place.reused || (!!earlier && !!outcome && !children.has(key) && !recording.isOutdated(key));
    const isCutOff = hasEnded && !outcome && recording.hasRun(key);
    if (step) found.steps.push({ step, agent, label, reused, error: outcome?.error, isCutOff });
    const peer = /^call "(.+)"$/.exec(label)?.[1];
    const tasks = children.get(key) ?? (earlier?.childTask ? [earlier.childTask] : []);
    for (const task of peer ? tasks : []) {
      const inner = step && task === tasks.at(-1) ? `${step}.` : null;
      await walk(eventsOf, { agent: peer ?? "", task, prefix: inner, reused }, found);
    }
  }
}

/** Secrets are hidden and, unless `person` is an admin, so is what each agent told its model as the system. */
export async function readInside(
  team: TeamFile,
  { agent, row }: { agent: string; row: { id: string } },
  person?: string,
  onlyCall?: string,
): Promise<Inside> {
  const stores = new Map<string, Store>();
  async function eventsOf({ agent: name, task }: Place): Promise<LoggedEvent[]> {
    const settings = team.agents.get(name);
    if (!settings || !isServed(settings)) return [];
    const store = stores.get(name) ?? (await openStore(storeLocationOf(team, name)));
    stores.set(name, store);
    return store.events(task);
  }
  const found: Inside = { steps: [], calls: [] };
  try {
    await walk(eventsOf, { agent, task: row.id, prefix: "", reused: false }, found);
  } finally {
    for (const store of stores.values()) await store.close();
  }
  const redact = redactor(teamSecrets(team));
  const hidden = <T>(value: T): T =>
    redact({ details: JSON.parse(JSON.stringify(value).replace(SEAL, "[secret]")) }).details;
  const seesSystem = isAdmin(team, person);
  const calls = found.calls
    .filter(({ id }) => id === (onlyCall ?? id))
    .filter(({ messages }) => messages.length > 0 || team.settings.prompts !== false)
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt))
    .map(({ messages, tools, reply, ...call }) => {
      const shown = messages.map((said) =>
        said.role === "system" && !seesSystem ? { ...said, text: PRIVATE_MESSAGE } : said,
      );
      return { ...call, ...hidden({ messages: shown, tools, reply }) };
    });
  return { steps: found.steps.map((step) => ({ ...step, label: redact(step.label) })), calls };
}
