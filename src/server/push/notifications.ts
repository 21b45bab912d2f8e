/** What a webhook is told. No notification appends to an earlier one, so a repeat does no harm. */

import type { Dialect } from "../../a2a/handler.ts";
import { renamed } from "../../a2a/legacy/shape.ts";
import { writeTask } from "../../a2a/legacy/tasks.ts";
import { applyEvent, snapshotOf } from "../../a2a/snapshot.ts";
import type { LoggedEvent } from "../../core/task/events.ts";
import type { TaskView } from "../../core/task/task-view.ts";

/** Before 1.0 a notification is a bare task, in the JSON-RPC form whatever the transport. */
export function wholeTask(view: TaskView, dialect: Dialect | undefined): object {
  const task = snapshotOf(view, { historyLength: 0 });
  if (!dialect) return { task };
  return renamed(writeTask(task, dialect.shape === "0.1" ? "0.1" : "0.3"), dialect.taskName);
}

/** Applies the event to the view. The answer's text is sent once, whole, and not chunk by chunk. */
export function notificationsOf(view: TaskView, event: LoggedEvent, dialect: Dialect | undefined): object[] {
  const { state, question } = view;
  const updates = applyEvent(view, event, "");
  if (!dialect) return event.type === "text_written" ? [] : updates;
  return view.state !== state || view.question !== question ? [wholeTask(view, dialect)] : [];
}
