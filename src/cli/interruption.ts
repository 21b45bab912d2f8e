import type { Connection } from "../a2a/client/connection.ts";
import type { RemoteTask } from "../core/task/remote-task.ts";
import { type Request, request } from "../team/client/client.ts";

const CANCEL_TIMEOUT_MS = 10_000;

/** Aborts at the first Ctrl-C. A second one ends the process at once. */
export function interruption(): AbortController {
  const controller = new AbortController();
  process.once("SIGINT", () => controller.abort());
  return controller;
}

export function cancelRun(connection: Connection, run: string): Promise<RemoteTask> {
  return connection.cancel(run, { person: "", signal: AbortSignal.timeout(CANCEL_TIMEOUT_MS) });
}

/** Follows a request to its end. An interruption cancels this run and no other. */
export async function requestUnlessInterrupted(
  connection: Connection,
  asked: Request,
  interrupted: AbortSignal,
  onUpdate?: (task: RemoteTask) => void,
): Promise<RemoteTask> {
  const leave = new AbortController();
  let run = "";
  // A run cannot be canceled until its id is known, so an early interruption waits for the first update.
  const leaveIfAble = (): void => {
    if (run && interrupted.aborted) leave.abort();
  };
  interrupted.addEventListener("abort", leaveIfAble);
  try {
    return await request(connection, asked, {
      signal: leave.signal,
      onUpdate(task) {
        run = task.id;
        onUpdate?.(task);
        leaveIfAble();
      },
    });
  } catch (error) {
    if (!leave.signal.aborted) throw error;
    return await cancelRun(connection, run);
  } finally {
    interrupted.removeEventListener("abort", leaveIfAble);
  }
}
