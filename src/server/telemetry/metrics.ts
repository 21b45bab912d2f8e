import type { Observer } from "../../store/task-log.ts";
import { type App, credentialsOf } from "../http/context.ts";
import type { AgentServices } from "../services.ts";
import { Totals } from "./totals.ts";

const DURATION_BUCKETS_S = [0.01, 0.1, 0.5, 1, 5, 15, 60, 300, 1800, Infinity];

/** A counter's key is its kind, a space and its label. */
function counting(totals: Totals): Observer {
  return (row, events) => {
    for (const event of events) {
      if (event.type === "task_ended") {
        const took = Math.max(event.at - row.createdAt, 0) / 1000;
        totals.add(`ended ${event.state}`);
        totals.add(`within ${DURATION_BUCKETS_S.find((bound) => took <= bound)}`);
        totals.add("seconds all", took);
      } else if (event.type === "activity_reported" && event.activity.type === "model_finished") {
        const { model = "unknown", tokens, costUsd = 0, charged } = event.activity;
        if (!charged) continue;
        totals.add(`calls ${model}`);
        totals.add(`input ${model}`, tokens?.inputTokens ?? 0);
        totals.add(`output ${model}`, tokens?.outputTokens ?? 0);
        totals.add(`cost ${model}`, costUsd);
      }
    }
  };
}

/** The metrics in the JSON form in which prom-client takes those of other processes. */
async function collect({ slice, runtime }: AgentServices, totals: Totals): Promise<object[]> {
  const { counters, processes, residentBytes } = await totals.read();
  const load = await runtime.log.store.load(Date.now());
  const sample = (value: number, labels = {}): object => ({ value, labels: { agent: slice.name, ...labels } });
  const by = (label: string, kind: string, rest = {}): object[] =>
    [...counters].flatMap(([key, value]) =>
      key.startsWith(`${kind} `) ? sample(value, { [label]: key.slice(kind.length + 1), ...rest }) : [],
    );
  const upTo = (most: number): number =>
    DURATION_BUCKETS_S.reduce((sum, bound) => sum + (bound <= most ? (counters.get(`within ${bound}`) ?? 0) : 0), 0);
  const duration = (part: string, value: number, labels = {}): object => ({
    ...sample(value, labels),
    metricName: `a2a_team_task_duration_seconds_${part}`,
  });
  const metric = (name: string, type: string, help: string, values: object[]): object => ({
    name: `a2a_team_${name}`,
    type,
    help,
    values,
    aggregator: "first",
  });
  return [
    metric("tasks_total", "counter", "Ended tasks, by state.", by("state", "ended")),
    metric("task_duration_seconds", "histogram", "From a task's acceptance to its end.", [
      ...DURATION_BUCKETS_S.map((bound) => duration("bucket", upTo(bound), { le: bound < Infinity ? bound : "+Inf" })),
      duration("sum", counters.get("seconds all") ?? 0),
      duration("count", upTo(Infinity)),
    ]),
    metric("model_calls_total", "counter", "This agent's own model calls.", by("model", "calls")),
    metric("model_tokens_total", "counter", "Tokens of this agent's own model calls.", [
      ...by("model", "input", { type: "input" }),
      ...by("model", "output", { type: "output" }),
    ]),
    metric("model_cost_usd_total", "counter", "Their cost, where the price is known.", by("model", "cost")),
    metric(
      "queue_tasks",
      "gauge",
      "Unfinished tasks that wait for no person.",
      Object.entries(load).map(([state, count]) => sample(count, { state })),
    ),
    metric("processes", "gauge", "Live replicas and workers.", [sample(processes)]),
    metric("resident_memory_bytes", "gauge", "Their resident memory together.", [sample(residentBytes)]),
  ];
}

/** `/metrics`, for whoever has the `metrics` token or, in a team without `clients`, for the account that started it. */
export function metricsRoutes(app: App, services: AgentServices): void {
  const { log, presence } = services.runtime;
  const totals = new Totals(log.store, presence);
  log.observe(counting(totals));
  app.get("/metrics", async (c) => {
    await services.gate.admitToMetrics(credentialsOf(c));
    const { AggregatorRegistry } = (await import("prom-client")).default;
    const registry = AggregatorRegistry.aggregate([await collect(services, totals)]);
    return c.text(await registry.metrics(), 200, { "content-type": registry.contentType });
  });
}
