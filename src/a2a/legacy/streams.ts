import type { StreamResponse, WireTask } from "../../core/task/wire.ts";
import type { Dialect, UpdateStream } from "../handler.ts";
import { type Fields, renamed } from "./shape.ts";
import { isFinal, writeEvent } from "./tasks.ts";

/** 0.1 has no event for a whole task. 0.3 has, and still ends only with a status update. */
function eventsFor(task: WireTask, { shape }: Dialect): StreamResponse[] {
  const { id: taskId, contextId, status, artifacts = [], metadata } = task;
  const statusUpdate = { taskId, contextId, status, metadata };
  if (shape !== "0.1") return isFinal(status) ? [{ task }, { statusUpdate }] : [{ task }];
  return [...artifacts.map((artifact) => ({ artifactUpdate: { taskId, contextId, artifact } })), { statusUpdate }];
}

/** A 1.0 stream in an old shape. It ends with the first status that is `final`. */
export async function* oldStream(updates: UpdateStream, dialect: Dialect): AsyncGenerator<Fields[], void, void> {
  const indexes = new Map<string, number>();
  const write = (event: StreamResponse): Fields => {
    const id = "artifactUpdate" in event ? event.artifactUpdate.artifact.artifactId : undefined;
    if (id !== undefined && !indexes.has(id)) indexes.set(id, indexes.size);
    return renamed(writeEvent(event, dialect.shape, indexes.get(id ?? "")), dialect.taskName);
  };
  for await (const batch of updates) {
    const events = batch.flatMap((event) => ("task" in event ? eventsFor(event.task, dialect) : [event]));
    const last = events.findIndex((event) => "statusUpdate" in event && isFinal(event.statusUpdate.status));
    yield (last < 0 ? events : events.slice(0, last + 1)).map(write);
    if (last >= 0) return;
  }
}
