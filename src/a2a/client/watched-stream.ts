import { RemoteTask } from "../../core/task/remote-task.ts";
import type { StreamResponse } from "../../core/task/wire.ts";
import { ignore } from "../../core/waiting.ts";
import type { Exchange, Link, OnResult, Operation } from "./transport.ts";

const QUIET_MS = 5000;

/**
 * A foreign stream need have no heartbeat, so its silence may be work or a freeze, and some servers cancel a task
 * whose stream is closed. So a quiet stream is left open, and the task is got beside it until one of the two settles.
 */
export async function watchedStream(
  link: Link,
  operation: Operation,
  exchange: Exchange,
  taskId: () => string | undefined,
  onUpdate: OnResult<StreamResponse>,
): Promise<void> {
  const over = new AbortController();
  const signal = AbortSignal.any([exchange.signal, over.signal]);
  const streaming: Exchange = { ...exchange, signal };
  let failure: unknown;
  const look = async (): Promise<void> => {
    const id = taskId();
    const beside = { ...exchange, signal, mayIdle: false };
    if (id) await link.request({ method: "GetTask", params: { id } }, beside, onSnapshot).catch(ignore);
    if (!signal.aborted) timer.refresh();
  };
  const onSnapshot = (update: StreamResponse): boolean => {
    try {
      // A snapshot of work in progress could overtake chunks that are on their way, which would then count twice.
      if (!signal.aborted && new RemoteTask(update).settled && onUpdate(update)) over.abort();
    } catch (error) {
      failure = error;
      over.abort();
    }
    return true;
  };
  const timer = setTimeout(look, Math.min(QUIET_MS, exchange.silenceMs));
  try {
    await link.request(operation, streaming, (update) => {
      timer.refresh();
      return signal.aborted || onUpdate(update);
    });
  } catch (error) {
    if (!over.signal.aborted) failure = error;
  } finally {
    clearTimeout(timer);
    over.abort();
    exchange.retryAfterMs = streaming.retryAfterMs;
    exchange.turnedAway = streaming.turnedAway;
  }
  if (failure) throw failure;
}
