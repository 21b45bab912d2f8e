/** OpenTelemetry's SDK and exporter. Nothing is registered globally, so a program's own tracing stays as it is. */

import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import {
  BasicTracerProvider,
  BatchSpanProcessor,
  type ReadableSpan,
  type SpanExporter,
} from "@opentelemetry/sdk-trace-base";
import { setVariables } from "../../config/process-variables.ts";
import type { Slice } from "../../config/slice.ts";
import type { Tracing } from "../../config/telemetry-settings.ts";
import { hasCode } from "../../core/errors.ts";
import type { LoggedEvent } from "../../core/task/events.ts";
import { callerData } from "../../core/task/extension.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import { spanIdOf, traceOf } from "../../core/task/trace.ts";
import { withinOrigin } from "../../core/urls/within-origin.ts";
import { ignore } from "../../core/waiting.ts";
import { type Shown, spansOf } from "./spans.ts";

/** The SDK's own are 5 seconds and 2,048 spans, which a busy agent fills in less. */
const DEFAULTS = { OTEL_BSP_SCHEDULE_DELAY: "500", OTEL_BSP_MAX_QUEUE_SIZE: "15000" };
const REDIRECT_TIMEOUT_MS = 3000;

interface Tracer {
  record(view: TaskView, events: readonly LoggedEvent[]): void;
  close(): Promise<void>;
}

type OnDropped = (error: unknown) => void;

/** The SDK reads `process.env` as it is constructed. The agent's own code is not to find the collector's key there. */
function withVariables<T>({ variables }: Tracing, construct: () => T): T {
  const undo = setVariables({ ...DEFAULTS, ...variables });
  try {
    return construct();
  } finally {
    undo();
  }
}

/** Changes to JSON for a collector that refuses protobuf, and follows `tracing.url` within its origin. */
function exporterOf(tracing: Tracing, onDropped: OnDropped): SpanExporter {
  const { headers, variables } = tracing;
  const protocol = variables.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || variables.OTEL_EXPORTER_OTLP_PROTOCOL;
  if (protocol === "grpc" && !tracing.url)
    throw new Error("OTLP over gRPC is not supported. Set `tracing.url` to the collector's HTTP port, usually 4318.");
  const open = (Exporter: typeof JsonExporter | typeof ProtobufExporter, url: string | undefined) => ({
    Exporter,
    url,
    exporter: withVariables(tracing, () => new Exporter({ ...(url && { url }), headers })),
  });
  const first = tracing.url && `${tracing.url.replace(/\/(v1\/traces\/?)?$/, "")}/v1/traces`;
  let route = open(protocol === "http/json" ? JsonExporter : ProtobufExporter, first);

  async function send(spans: ReadableSpan[]): Promise<Error | undefined> {
    const attempt = ({ exporter }: typeof route): Promise<Error | undefined> =>
      new Promise((done) =>
        exporter.export(spans, ({ code, error }) => done(code ? (error ?? new Error("Failed.")) : undefined)),
      );
    const { Exporter, url } = route;
    const error = await attempt(route);
    let other: typeof route | undefined;
    if (Exporter === ProtobufExporter && hasCode(error, "400", "415")) other = open(JsonExporter, url);
    else if (url && hasCode(error, "307", "308")) {
      const request = { method: "POST", headers, signal: AbortSignal.timeout(REDIRECT_TIMEOUT_MS) };
      const moved = await withinOrigin(fetch)(url, request).catch(ignore);
      await moved?.body?.cancel();
      other = open(Exporter, moved?.url ?? url);
    }
    if (!other || (await attempt(other))) return error;
    route = other;
    return undefined;
  }

  // A batch counts as done either way, since the SDK would only tell a global handler of the failure.
  const sending = new Set<Promise<void>>();
  return {
    export(spans, done) {
      const sent = send(spans).then((error) => error && onDropped(error), onDropped);
      sending.add(sent);
      void sent.then(() => sending.delete(sent) && done({ code: 0 }));
    },
    shutdown: () => Promise.all(sending).then(ignore),
  };
}

export function openTracer({ name, team }: Slice, tracing: Tracing, shown: Shown, onDropped: OnDropped): Tracer {
  // Ids come from the log, so that every process names a span alike.
  const next = { traceId: "", spanId: "" };
  const provider = withVariables(tracing, () => {
    const own = resourceFromAttributes({ "service.name": name, "service.namespace": team });
    return new BasicTracerProvider({
      resource: own.merge(detectResources({ detectors: [envDetector] })),
      idGenerator: { generateTraceId: () => next.traceId, generateSpanId: () => next.spanId },
      spanProcessors: [new BatchSpanProcessor(exporterOf(tracing, onDropped))],
    });
  });
  const tracer = provider.getTracer("a2a-team");

  function record(view: TaskView, events: readonly LoggedEvent[]): void {
    const { id } = view.identity;
    const caller = view.submission ? callerData(view.submission.message) : {};
    const { traceId, parentSpanId, flags } = traceOf(id, caller);
    next.traceId = traceId;
    // A caller passes a trace on before its own span exists, so every agent asks the sampler about a run's own trace.
    const isRunsOwn = traceId === (caller.parent?.run ?? id).replaceAll("-", "");
    if (isRunsOwn && !tracer.startSpan("", {}, ROOT_CONTEXT).isRecording()) return;
    const parent = { traceId, spanId: parentSpanId ?? "", traceFlags: Number.parseInt(flags, 16), isRemote: true };
    let context = parentSpanId ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
    for (const { id: source, name, kind, from, to, attributes = {}, error } of spansOf(view, events, shown)) {
      next.spanId = spanIdOf(source);
      const span = tracer.startSpan(name, { kind, attributes, startTime: new Date(from) }, context);
      if (error) span.setAttribute("error.type", error).setStatus({ code: SpanStatusCode.ERROR });
      span.end(new Date(to));
      if (source === id) context = trace.setSpan(context, span);
    }
  }

  return { record, close: () => provider.shutdown() };
}
