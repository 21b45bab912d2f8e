import { redactor } from "../../core/redaction/logger.ts";
import { abortable, concurrencyLimit, ignore } from "../../core/waiting.ts";
import type { TaskRow } from "../../store/store.ts";
import type { AgentServices } from "../services.ts";

/** Past this, a store that cannot keep up loses spans rather than costing memory. */
const MAX_WAITING_TASKS = 10_000;
/** Enough for one more try. A collector that is away does not hold up a stop for longer. */
const STOP_WAIT_MS = 2000;

/** Sends each task's spans when it ends. They are read from its log, so a restart in between breaks no trace. */
export function exportTraces({ slice, runtime: { log }, logger, onStop }: AgentServices): void {
  const { tracing } = slice;
  if (!tracing) return;
  const dropped = (error: unknown): undefined =>
    void logger("warn", "Spans could not be exported, and are dropped.", { error });
  const shown = tracing.content ? redactor(slice.secrets) : () => undefined;
  const opening = import("./tracer.ts")
    .then(({ openTracer }) => openTracer(slice, tracing, shown, dropped))
    .catch(dropped);
  const inTurn = concurrencyLimit(1);
  let waiting = 0;

  async function record(row: TaskRow): Promise<void> {
    const events = await log.events(row.id);
    (await opening)?.record(await log.view(row, events), events);
  }

  log.observe((row, events) => {
    if (waiting >= MAX_WAITING_TASKS || !events.some(({ type }) => type === "task_ended")) return;
    waiting += 1;
    // Whoever waits for the task is answered first.
    void inTurn(() => new Promise(setImmediate).then(() => record(row)))
      .catch(dropped)
      .finally(() => {
        waiting -= 1;
      });
  });
  onStop(async () => {
    const tracer = await inTurn(() => opening);
    if (tracer) await abortable(tracer.close().catch(ignore), AbortSignal.timeout(STOP_WAIT_MS)).catch(dropped);
  });
}
