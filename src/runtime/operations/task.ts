import type { CallOptions, EventOptions, Peer, PeerReply, Task, UntypedCall } from "../../core/agent/agent.ts";
import { type Content, type Turn, toContent } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import { stableJson } from "../../core/json.ts";
import type { Generation, Prompt } from "../../core/model/model.ts";
import { oncePerMessage, promptIdentity } from "../../core/model/prompt.ts";
import { ACT_IF_NAMED } from "../../core/policy/named-actions.ts";
import { type Activity, callerData } from "../../core/task/extension.ts";
import { personOf } from "../../core/task/owner.ts";
import { fromParts, restoreReply, toParts, whenRead, withBytes } from "../../core/task/parts.ts";
import { ANSWER } from "../../core/task/remote-task.ts";
import { runOf } from "../../core/task/task-view.ts";
import { ignore } from "../../core/waiting.ts";
import type { AnswerText } from "../attempt/answer-text.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { openTurns } from "../attempt/history.ts";
import { olderTurns } from "../attempt/older-turns.ts";
import type { Environment } from "../environment.ts";
import type { Journal } from "../journal/journal.ts";
import { patched } from "../journal/patches.ts";
import { Actions } from "../policy/actions.ts";
import { approveOperation } from "../policy/own-approval.ts";
import { Call, callId } from "./call.ts";
import { emit, waitFor } from "./events.ts";
import { fellBack, generate, noModel } from "./generate.ts";
import { turnGenerator } from "./generate-turn.ts";
import { memoryOf } from "./memory.ts";
import { meter } from "./meter.ts";
import { PeerWaits } from "./peer-waits.ts";
import { awaitAnswer, questionOf } from "./questions.ts";
import { type RunStep, stepper } from "./step.ts";
import { sleepUntil } from "./waits.ts";

export const DECLINED = "declined";

export interface TaskParts {
  env: Environment;
  attempt: Attempt;
  journal: Journal;
  answer: AnswerText;
  input: Task["input"];
  history: Turn[];
  peers: Peer[];
}

/** The runtime passes values through, and leaves their types to the signatures that an agent sees. */
type UntypedTask = Omit<Task, "call" | "generate" | "step" | "waitFor"> & {
  waitFor(name: string, options?: EventOptions): Promise<unknown>;
  call: UntypedCall;
  generate(prompt: string | Prompt): Promise<Generation>;
  step: RunStep;
};

/** The `Task` that an agent is handed: a plain object, so that a wrapper can spread it. */
export function createTask(parts: TaskParts): Task {
  const { env, attempt, journal, answer } = parts;
  const { id, contextId } = attempt.view.identity;
  const { message, origin = id } = attempt.submission;
  const { owner } = attempt.writer.row;
  const { skill, attached = {} } = callerData(message);
  const report = reporter(attempt);
  // A tool's result goes out to the provider unseen by the agent's author. What the person said goes as it is.
  const outgoing = oncePerMessage((said) =>
    said.role === "tool" ? Object.freeze({ ...said, text: env.redact(said.text) }) : said,
  );

  const actions = new Actions(env, attempt, journal);

  function call(name: string, content: Content, options: CallOptions): Promise<PeerReply> {
    const sent = toParts(content);
    const stream = options.stream ? answer.stream() : undefined;
    // 0.1.0 had the other hints in `attached`, and did not have this one.
    const { searchConsent, ...formerHints } = options.hints ?? {};
    const identity = options.key ?? [sent, options.skill, options.attached];
    const waits = options.onWait && new PeerWaits(attempt);
    const result: Promise<PeerReply> = journal.run({
      kind: "call",
      name,
      identity,
      formerIdentity:
        options.key ??
        (Object.keys(formerHints).length > 0 && [sent, options.skill, { ...options.attached, ...formerHints }]),
      watcher: waits,
      isUnderWay: (key) => attempt.view.children.has(callId(attempt, key)),
      async perform(performance) {
        const peer = env.peers.connection(name);
        if (peer)
          return attempt.keep(await new Call(attempt, { ...performance, peer, parts: sent, options, stream }).run());
        throw new TeamError("peer_not_allowed", `${env.name} may not call ${name}.`, {
          hint: `Add ${name} to agents.${env.name}.calls.`,
        });
      },
      async restore(stored) {
        const reply = await withBytes(restoreReply(stored, attempt.read));
        stream?.set(reply.text, reply.basis);
        return { ...reply, verdicts: reply.verdicts ?? [] };
      },
    });
    void waits?.follow(journal, { name, identity, result }, (wait) => options.onWait?.(wait));
    return result;
  }

  const task: UntypedTask = {
    id,
    messageId: message.messageId,
    run: runOf(attempt.view),
    origin,
    signal: attempt.agentSignal,
    conversation: derivedId(owner, contextId),
    person: personOf(owner),
    groups: [...(attempt.submission.groups ?? [])],
    input: parts.input,
    skill,
    attached,
    trigger: attempt.submission.trigger,
    history: parts.history,
    olderTurns: () => olderTurns(env.log, attempt),
    openTurns: () => attempt.outlast(() => openTurns(env.log, attempt.writer.row, attempt.submission.earlier)),
    limits: attempt.submission.limits,
    hasModel: env.models.models.length > 0,
    contextTokens: env.models.models[0]?.contextTokens,
    peers: parts.peers,
    env: env.variables,
    memory: memoryOf(parts),
    patched: (name) => patched(attempt, name, () => journal.hasPassed),
    progress: (text) => report({ type: "progress", text: String(text) }),
    warn: (text) => report({ type: "warning", text: String(text) }),
    note(kind, data, given = []) {
      const { parts: kept } = attempt.keep({ parts: toParts({ text: "", files: given }) });
      const files = kept.flatMap(({ raw, filename: name = "" }) => (typeof raw === "object" ? { name, ...raw } : []));
      const copy = JSON.parse(JSON.stringify(data ?? null));
      report({ type: "note", kind, data: copy, ...(files.length > 0 && { files }) });
    },
    write: (chunk, options) => answer.write(String(chunk), options?.basis),
    artifact(name, content) {
      if (name === ANSWER) {
        throw new TeamError("artifact_invalid", `"${ANSWER}" names the task's answer.`, { hint: "Pick another name." });
      }
      if (attempt.stopped) return;
      const added = JSON.stringify(attempt.keep({ parts: toParts(content) }).parts);
      if (JSON.stringify(attempt.view.artifacts.get(name)) === added) return;
      attempt.append({ type: "artifact_added", name, parts: JSON.parse(added) });
    },
    reject(reason) {
      throw new TeamError(DECLINED, reason);
    },
    call: (name, input, options = {}) => whenRead(toContent(input), (content) => call(name, content, options)),
    generate: turnGenerator(({ key, ...prompt }, schema) => {
      const { models, skipped, optional } = env.models;
      if (models.length === 0) {
        if (optional && skipped.length > 0)
          report({ type: "warning", text: fellBack(skipped.join(" "))[attempt.language] });
        return Promise.reject(optional ? noModel(env.name, skipped) : keyMissing(skipped));
      }
      const open = () => (prompt.stream ? answer.stream() : undefined);
      let stream: ReturnType<typeof open>;
      return journal.run({
        kind: "generate",
        name: key ?? "",
        identity: key ?? promptIdentity(prompt),
        perform(performance) {
          const sent = { ...prompt, messages: prompt.messages?.map(outgoing) };
          const keepAs = env.keepsPrompts ? performance.key : undefined;
          return generate(attempt, env.models, { prompt: sent, schema, keepAs }, () => {
            stream = open();
            return stream;
          });
        },
        restore(generation: Generation) {
          (stream ?? open())?.set(generation.text);
          return generation;
        },
      });
    }),
    meter: async (model, prompt) => meter(attempt, { model, prompt, price: await env.priceOf(model) }),
    ask: (text, { key, timeout, signal } = {}) =>
      journal.run({
        kind: "ask",
        name: key ?? text,
        identity: null,
        signal,
        async perform(performance) {
          const asked = questionOf(attempt, { kind: "input", text }, timeout, performance);
          const answer = await awaitAnswer(attempt, asked, { branch: performance.branch });
          if (answer) return answer.parts;
          throw new TeamError("no_answer", `Nobody answered in time: ${text}`, {
            hint: "Catch `no_answer` to go on without an answer, or retry the run to be asked again.",
          });
        },
        restore: (stored) => withBytes(fromParts(stored, attempt.read)),
      }),
    approve: (name, details, { key, ...options } = {}) =>
      journal.run(approveOperation(env, attempt, { name, details, key }, options)),
    act: actions.act,
    ...(actions.areGuarded && { [ACT_IF_NAMED]: actions.actIfNamed }),
    // Its time is no part of its name, so a task that sleeps keeps its deadline when the code names another.
    sleep: (time, { key = "", signal } = {}) =>
      journal.run({
        kind: "sleep",
        name: key,
        identity: null,
        signal,
        perform: (performance) => sleepUntil(attempt, performance, time),
        restore: ignore,
      }),
    waitFor: (name, options) => waitFor(parts, name, options),
    emit: (name, data, options) => emit(parts, name, data, options),
    step: stepper(env, attempt, journal),
  };
  return task as Task;
}

function keyMissing(reasons: readonly string[]): TeamError {
  return new TeamError("model_key_missing", reasons.join(" "), {
    hint: "Set the key in the environment or in .env beside the team file, or end `model` with `none`.",
  });
}

/** Reports an activity unless an earlier attempt already reported it as often. */
function reporter(attempt: Attempt): (activity: Activity) => void {
  const reported = new Map<string, number>();
  for (const { seq, at, agent, task, via, ...activity } of attempt.view.timeline) {
    if (task !== attempt.view.identity.id || activity.type === "task_started") continue;
    const key = stableJson(activity);
    reported.set(key, (reported.get(key) ?? 0) + 1);
  }
  return (activity) => {
    const key = reported.size > 0 ? stableJson(activity) : "";
    const earlier = reported.get(key) ?? 0;
    if (earlier > 0) reported.set(key, earlier - 1);
    else if (!attempt.stopped) attempt.report(activity);
  };
}
