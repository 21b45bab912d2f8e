import { redactor } from "../../core/redaction/logger.ts";
import { withinOrigin } from "../../core/urls/within-origin.ts";
import type { TaskRow } from "../../store/store.ts";
import type { AgentServices } from "../services.ts";
import { otlpAttributes, type Shown, spansOf } from "./spans.ts";

const BATCH_MS = 500;
const BATCH_TASKS = 200;
const TIMEOUT_MS = 3000;
/** Past this, a collector that cannot keep up loses spans rather than costing memory. */
const MAX_WAITING_TASKS = 10_000;

/** Sends each task's spans when it ends. They are read from its log, so a restart in between breaks no trace. */
export function exportTraces({ slice, runtime, logger, onStop }: AgentServices): void {
  const { tracing } = slice.shared;
  if (!tracing) return;
  const { url, headers, content } = tracing;
  const shown: Shown = content ? redactor(slice.secrets) : () => undefined;
  const { log } = runtime;
  const resource = { attributes: otlpAttributes({ "service.name": slice.name, "service.namespace": slice.team }) };
  const ended: TaskRow[] = [];
  let sending: Promise<void> | undefined;

  async function send(rows: readonly TaskRow[]): Promise<void> {
    const spans: object[] = [];
    for (const row of rows) {
      const events = await log.events(row.id);
      spans.push(...spansOf(await log.view(row, events), events, shown));
    }
    const response = await withinOrigin(fetch)(`${url.replace(/\/(v1\/traces\/?)?$/, "")}/v1/traces`, {
      method: "POST",
      headers: { ...headers, "content-type": "application/json" },
      body: JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ scope: { name: "a2a-team" }, spans }] }] }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`The collector answered HTTP ${response.status}.`);
  }

  async function sendAll(): Promise<void> {
    try {
      while (ended.length > 0) await send(ended.splice(0, BATCH_TASKS));
    } catch (error) {
      logger("warn", "Spans could not be exported, and are dropped.", { error });
    }
  }

  function flush(): Promise<void> {
    sending ??= sendAll().finally(() => {
      sending = undefined;
    });
    return sending;
  }

  log.observe((row, events) => {
    if (ended.length < MAX_WAITING_TASKS && events.some(({ type }) => type === "task_ended")) ended.push(row);
  });
  const timer = setInterval(flush, BATCH_MS).unref();
  onStop(() => {
    clearInterval(timer);
    return flush();
  });
}
