import type { ErrorInfo } from "../errors.ts";
import { type BudgetRequest, extensionOf, type Question, type TaskData, type TimelineEntry } from "./extension.ts";
import { dataOf, textOf } from "./parts.ts";
import {
  type Artifact,
  type ArtifactUpdate,
  isEnded,
  type Message,
  type Part,
  type StreamResponse,
  stateOf,
  type TaskState,
  type TaskStatus,
  type WireTask,
} from "./wire.ts";

/** The artifact that holds the answer of one of our agents. */
export const ANSWER = "answer";

/** Servers store each streamed chunk as a part, so joining them makes a get agree with the stream. */
function joinChunks(parts: readonly Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last?.text === undefined || part.text === undefined) joined.push(part);
    else joined[joined.length - 1] = { ...last, text: last.text + part.text };
  }
  return joined;
}

/** Files are told apart by name. */
function kindOf({ text, data, filename }: Part): string {
  return text !== undefined ? "text" : data !== undefined ? "data" : `file ${filename}`;
}

/** Someone else's task, put together from any mix of snapshots and updates. It needs nothing of Node. */
export class RemoteTask {
  id = "";
  contextId = "";
  status: TaskStatus = { state: "TASK_STATE_SUBMITTED" };
  history: Message[] = [];
  /** Empty for an agent that does not speak the extension. */
  data: Omit<TaskData, "timeline" | "requests"> = {};
  timeline: TimelineEntry[] = [];
  requests: BudgetRequest[] = [];
  readonly artifacts: Map<string, Artifact> = new Map();

  constructor(first?: StreamResponse) {
    if (first) this.apply(first);
  }

  get state(): TaskState {
    return stateOf(this.status.state) ?? (this.status.state === "TASK_STATE_AUTH_REQUIRED" ? "failed" : "working");
  }

  /** Nothing more happens unless the caller acts. */
  get settled(): boolean {
    return isEnded(this.state) || this.state === "input-required";
  }

  /** The answer's parts: the artifacts, or else the last thing that a completed agent said. */
  get parts(): Part[] {
    const artifacts = [...this.artifacts.values()];
    if (this.data.agent) return artifacts.flatMap((artifact) => artifact.parts);
    const parts = artifacts.flatMap((artifact) => joinChunks(artifact.parts));
    if (this.state !== "completed") return parts;
    const last = this.history.at(-1);
    const said = this.status.message?.parts ?? (parts.length === 0 && last?.role === "ROLE_AGENT" ? last.parts : []);
    // A last status often repeats the answer or only says "done", so it adds just the kinds that the artifacts lack.
    const has = new Set(parts.filter((part) => part.text !== "").map(kindOf));
    return [...said.filter((part) => !has.has(kindOf(part))), ...parts.filter((part) => part.text !== "")];
  }

  get text(): string {
    return textOf((this.data.agent && this.artifacts.get(ANSWER)?.parts) || this.parts);
  }

  get question(): Question | null {
    if (this.state !== "input-required") return null;
    const { message, timestamp } = this.status;
    const parts = message?.parts ?? [];
    const details = dataOf(parts);
    const text = textOf(parts) || this.text || "The agent needs more input.";
    const id = message?.messageId || `${timestamp ?? ""}#${text.slice(0, 200)}`;
    return this.data.question ?? { id, kind: "input", text, ...(details !== undefined && { details }) };
  }

  get error(): ErrorInfo | null {
    if (!isEnded(this.state) || this.state === "completed") return null;
    if (this.data.error) return this.data.error;
    const said = textOf(this.status.message?.parts ?? []);
    if (this.status.state !== "TASK_STATE_AUTH_REQUIRED") {
      return { code: `peer_${this.state}`, message: said || `The task ended as ${this.state}.` };
    }
    const hint = "Give the agent the credentials that it asks for, and send the request again.";
    return { code: "peer_auth_required", message: said || "The agent asks for further credentials.", hint };
  }

  apply(response: StreamResponse): void {
    if ("task" in response) this.#snapshot(response.task);
    else if ("message" in response) this.#message(response.message);
    else if ("artifactUpdate" in response) this.#artifact(response.artifactUpdate);
    else {
      const update = response.statusUpdate;
      this.#identify(update.taskId, update.contextId);
      this.status = update.status;
      this.#merge(extensionOf(update));
    }
  }

  #identify(id: string | undefined, contextId: string | undefined): void {
    this.id ||= id ?? "";
    this.contextId ||= contextId ?? "";
  }

  #snapshot(task: WireTask): void {
    this.#identify(task.id, task.contextId);
    this.status = task.status;
    this.history = task.history ?? this.history;
    if (task.artifacts?.length) this.artifacts.clear();
    for (const artifact of task.artifacts ?? []) {
      // Some servers list each chunk as an artifact of its own, under one id.
      const earlier = this.artifacts.get(artifact.artifactId)?.parts ?? [];
      this.artifacts.set(artifact.artifactId, { ...artifact, parts: [...earlier, ...artifact.parts] });
    }
    this.timeline = [];
    this.requests = [];
    this.#merge(extensionOf(task));
  }

  #message(message: Message): void {
    this.#identify(message.taskId, message.contextId);
    this.status = { state: "TASK_STATE_COMPLETED", message };
    this.#merge(extensionOf(message));
    if (this.data.agent) this.artifacts.set(ANSWER, { artifactId: ANSWER, parts: [...message.parts] });
  }

  #artifact(update: ArtifactUpdate): void {
    const { artifact } = update;
    this.#identify(update.taskId, update.contextId);
    this.#merge(extensionOf(update));
    const parts = (update.append && this.artifacts.get(artifact.artifactId)?.parts) || [];
    for (const [index, part] of artifact.parts.entries()) {
      const last = parts.at(-1);
      const continues = index === 0 && last?.text !== undefined && part.text !== undefined;
      if (continues && !extensionOf(part)) parts[parts.length - 1] = { ...last, text: `${last.text}${part.text}` };
      else parts.push(part);
    }
    this.artifacts.set(artifact.artifactId, { ...this.artifacts.get(artifact.artifactId), ...artifact, parts });
  }

  #merge(data: TaskData | undefined): void {
    if (!data) return;
    const { timeline = [], requests = [], ...rest } = data;
    Object.assign(this.data, rest);
    for (const entry of timeline) this.timeline.push(entry);
    for (const request of requests) this.requests.push(request);
  }
}
