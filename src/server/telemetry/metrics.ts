import { type App, credentialsOf } from "../http/context.ts";
import type { AgentServices } from "../services.ts";

const DURATION_BUCKETS_S = [0.01, 0.1, 0.5, 1, 5, 15, 60, 300, 1800, Infinity];

const METRICS = {
  tasks_total: ["counter", "Tasks that this process ended, by state."],
  task_duration_seconds: ["histogram", "From a task's acceptance to its end."],
  model_calls_total: ["counter", "This agent's own model calls."],
  model_tokens_total: ["counter", "Tokens of this agent's own model calls."],
  model_cost_usd_total: ["counter", "Cost of this agent's own model calls, where the price is known."],
  queue_tasks: ["gauge", "Unfinished tasks of all replicas that wait for no person."],
  resident_memory_bytes: ["gauge", "This process's resident memory."],
} as const;

type Labels = Record<string, string>;
type Sample = [suffix: string, labels: Labels, value: number];

function bump<Key>(counts: Map<Key, number>, key: Key, by = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + by);
}

/** Prometheus's text format. JSON quotes a label's value just as it asks. */
function render(agent: string, samples: Record<keyof typeof METRICS, Sample[]>): string {
  const lines = Object.entries(METRICS).flatMap(([name, [type, help]]) => [
    `# HELP a2a_team_${name} ${help}`,
    `# TYPE a2a_team_${name} ${type}`,
    ...samples[name as keyof typeof METRICS].map(([suffix, labels, value]) => {
      const pairs = Object.entries({ agent, ...labels }).map(([key, text]) => `${key}=${JSON.stringify(text)}`);
      return `a2a_team_${name}${suffix}{${pairs.join(",")}} ${value}`;
    }),
  ]);
  return `${lines.join("\n")}\n`;
}

/** `/metrics`, for whoever has the `metrics` token or, in a team without `clients`, for the account that started it. */
export function metricsRoutes(app: App, { slice, gate, runtime }: AgentServices): void {
  const states = new Map<string, number>();
  const buckets = new Map<number, number>();
  const [calls, inputs, outputs, costs] = [
    new Map<string, number>(),
    new Map<string, number>(),
    new Map<string, number>(),
    new Map<string, number>(),
  ];
  let seconds = 0;

  runtime.log.observe((row, events) => {
    for (const event of events) {
      if (event.type === "task_ended") {
        const took = (event.at - row.createdAt) / 1000;
        bump(states, event.state);
        bump(buckets, DURATION_BUCKETS_S.find((bound) => took <= bound) ?? Infinity);
        seconds += took;
      } else if (
        event.type === "activity_reported" &&
        event.activity.type === "model_finished" &&
        event.activity.charged
      ) {
        const { model = "unknown", tokens, costUsd = 0 } = event.activity;
        bump(calls, model);
        bump(inputs, model, tokens?.inputTokens ?? 0);
        bump(outputs, model, tokens?.outputTokens ?? 0);
        bump(costs, model, costUsd);
      }
    }
  });

  app.get("/metrics", async (c) => {
    await gate.admitToMetrics(credentialsOf(c));
    const by = (label: string, counts: Iterable<[string, number]>, rest: Labels = {}): Sample[] =>
      [...counts].map(([key, value]) => ["", { [label]: key, ...rest }, value]);
    const upTo = (most: number): number =>
      [...buckets].reduce((sum, [bound, count]) => sum + (bound <= most ? count : 0), 0);
    const body = render(slice.name, {
      tasks_total: by("state", states),
      task_duration_seconds: [
        ...DURATION_BUCKETS_S.map(
          (bound): Sample => ["_bucket", { le: bound === Infinity ? "+Inf" : String(bound) }, upTo(bound)],
        ),
        ["_sum", {}, seconds],
        ["_count", {}, upTo(Infinity)],
      ],
      model_calls_total: by("model", calls),
      model_tokens_total: [...by("model", inputs, { type: "input" }), ...by("model", outputs, { type: "output" })],
      model_cost_usd_total: by("model", costs),
      queue_tasks: by("state", Object.entries(await runtime.log.store.load(Date.now()))),
      resident_memory_bytes: [["", {}, process.memoryUsage.rss()]],
    });
    return c.text(body, 200, { "content-type": "text/plain; version=0.0.4" });
  });
}
