import type { Artifact, StreamResponse, TaskStatus, WireState, WireTask } from "../../core/task/wire.ts";
import { readMessage, readPart, writeMessage, writePart } from "./messages.ts";
import { defined, type Fields, fieldsOf, kind, mapList, type OldShape, type Shape } from "./shape.ts";

/** The states that came after 0.1, and the nearest that it has. */
const NEAREST_IN_0_1: Record<string, string> = { rejected: "failed", "auth-required": "input-required" };

function writeState(state: WireState, shape: OldShape): string {
  if (shape === "0.3-rest") return state === "TASK_STATE_CANCELED" ? "TASK_STATE_CANCELLED" : state;
  const name = state.slice("TASK_STATE_".length).toLowerCase().replace("_", "-");
  return shape === "0.1" ? (NEAREST_IN_0_1[name] ?? name) : name;
}

function readState(state: unknown): unknown {
  if (typeof state !== "string") return state;
  const name = state.toUpperCase().replace("TASK_STATE_", "").replace("-", "_");
  return `TASK_STATE_${name.replace("CANCELLED", "CANCELED").replace("UNKNOWN", "UNSPECIFIED")}`;
}

function writeStatus({ state, message, timestamp }: TaskStatus, shape: OldShape): Fields {
  return defined({ state: writeState(state, shape), message: message && writeMessage(message, shape), timestamp });
}

function readStatus(json: unknown, shape: Shape): TaskStatus {
  const { state, message, timestamp } = fieldsOf(json);
  return defined({ state: readState(state), message: message && readMessage(message, shape), timestamp });
}

function writeArtifact(artifact: Artifact, index: number, shape: OldShape): Fields {
  const { artifactId, name, description, metadata } = artifact;
  const parts = artifact.parts.map((part) => writePart(part, shape));
  return defined({ ...(shape === "0.1" ? { index } : { artifactId }), name, description, parts, metadata });
}

/** 0.1 tells artifacts apart by index, which many servers leave at 0 for all, so a name counts for more. */
function readArtifact(json: unknown, shape: Shape, position?: number): Artifact {
  const { artifactId, index, name, description, parts, metadata } = fieldsOf(json);
  const number = position ?? (typeof index === "number" ? index : 0);
  return defined({
    artifactId: artifactId ?? name ?? `artifact-${number}`,
    parts: mapList(parts, (part) => readPart(part, shape)),
    name,
    description,
    metadata,
  });
}

export function writeTask({ id, contextId, status, artifacts, history, metadata }: WireTask, shape: OldShape): Fields {
  return defined({
    kind: kind("task", shape),
    id,
    [shape === "0.1" ? "sessionId" : "contextId"]: contextId,
    status: writeStatus(status, shape),
    artifacts: artifacts?.map((artifact, index) => writeArtifact(artifact, index, shape)),
    history: history?.map((message) => writeMessage(message, shape)),
    metadata,
  });
}

export function readTask(json: unknown, shape: Shape): WireTask {
  const { id, contextId, sessionId, status, artifacts, history, metadata } = fieldsOf(json);
  return defined({
    id,
    contextId: contextId ?? sessionId ?? "",
    status: readStatus(status, shape),
    artifacts: mapList(artifacts, (artifact, position) => readArtifact(artifact, shape, position)),
    history: mapList(history, (message) => readMessage(message, shape)),
    metadata,
  });
}

/** Whether a stream that reports this state ends with it. */
export function isFinal({ state }: TaskStatus): boolean {
  return state !== "TASK_STATE_SUBMITTED" && state !== "TASK_STATE_WORKING";
}

/** A stream's event, or the result of a send. `index` is the number by which 0.1 knows the event's artifact. */
export function writeEvent(event: StreamResponse, shape: OldShape, index = 0): Fields {
  const wrap = (key: string, body: Fields): Fields => (shape === "0.3-rest" ? { [key]: body } : body);
  if ("task" in event) return wrap("task", writeTask(event.task, shape));
  if ("message" in event) return wrap("message", writeMessage(event.message, shape));
  const { taskId, contextId, metadata } = "statusUpdate" in event ? event.statusUpdate : event.artifactUpdate;
  const common = shape === "0.1" ? { id: taskId, metadata } : { taskId, contextId, metadata };
  if ("statusUpdate" in event) {
    const { status } = event.statusUpdate;
    const body = { status: writeStatus(status, shape), final: isFinal(status) };
    return wrap("statusUpdate", defined({ kind: kind("status-update", shape), ...common, ...body }));
  }
  const { append, lastChunk } = event.artifactUpdate;
  const artifact = writeArtifact(event.artifactUpdate.artifact, index, shape);
  const body =
    shape === "0.1" ? { artifact: defined({ ...artifact, append, lastChunk }) } : { artifact, append, lastChunk };
  return wrap("artifactUpdate", defined({ kind: kind("artifact-update", shape), ...common, ...body }));
}

/** A stream's event, or the result of a send, wrapped or not. Undefined if it is none of the four kinds. */
export function readEvent(json: unknown, shape: Shape): StreamResponse | undefined {
  const outer = fieldsOf(json);
  const event = fieldsOf(outer.task ?? outer.statusUpdate ?? outer.artifactUpdate ?? outer.message ?? outer);
  const { id, taskId = id, contextId = "", status, artifact, metadata } = event;
  if (artifact) {
    const { append, lastChunk } = { ...fieldsOf(artifact), ...event };
    const body = { artifact: readArtifact(artifact, shape), append, lastChunk };
    return { artifactUpdate: defined({ taskId, contextId, ...body, metadata }) };
  }
  if (!status) return event.parts || event.content ? { message: readMessage(event, shape) } : undefined;
  const isUpdate = id === undefined || "final" in event;
  if (!isUpdate) return { task: readTask(event, shape) };
  return { statusUpdate: defined({ taskId, contextId, status: readStatus(status, shape), metadata }) };
}
