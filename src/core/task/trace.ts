/** W3C trace context. Span ids come from task and call ids, so any replica names a span alike and nothing is kept. */

import type { CallerData } from "./extension.ts";

const TRACEPARENT = /^00-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})$/;

export interface TraceContext {
  traceId: string;
  parentSpanId: string | undefined;
  flags: string;
}

/** A task joins its caller's trace, or else begins one whose id is the run's. */
export function traceOf(taskId: string, { traceparent }: CallerData): TraceContext {
  const [, traceId = taskId.replaceAll("-", ""), parentSpanId, flags = "01"] =
    TRACEPARENT.exec(traceparent ?? "") ?? [];
  return { traceId, parentSpanId, flags };
}

/** The last 16 hexadecimal digits, which are the random ones in every id of ours. */
export function spanIdOf(id: string): string {
  return id.replaceAll("-", "").slice(-16);
}

export function traceparentFor({ traceId, flags }: TraceContext, callId: string): string {
  return `00-${traceId}-${spanIdOf(callId)}-${flags}`;
}
