import * as z from "zod";
import { httpUrl } from "../core/schema/values.ts";
import type { Variables } from "./variables.ts";

const tracing = z.strictObject({
  url: httpUrl
    .optional()
    .describe("The base address of an OTLP/HTTP collector; by default, as the OTEL_* variables say"),
  headers: z.record(z.string(), z.string()).default({}).describe("Sent to the collector with each request"),
  content: z.boolean().default(false).describe("Puts each task's request and answer on its span"),
});

export const telemetryTeamKeys = {
  tracing: tracing
    .optional()
    .describe("Sends OpenTelemetry traces; by default, only if the OTEL_* variables say so. See docs/observability.md"),
  metrics: z
    .strictObject({ token: z.string().min(1).describe("The bearer token that /metrics asks for") })
    .optional()
    .describe("Who may read /metrics; by default, only your account"),
};

/** The file's `tracing`, with the variables that OpenTelemetry's SDK is to see. An empty one counts as unset. */
export type Tracing = z.infer<typeof tracing> & { variables: Record<string, string> };

/** Undefined when no spans are to be sent. */
export function tracingOf(written: z.infer<typeof tracing> | undefined, all: Variables): Tracing | undefined {
  const endpoint = all.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || all.OTEL_EXPORTER_OTLP_ENDPOINT;
  const isOff = /^true$/i.test(all.OTEL_SDK_DISABLED ?? "") || !/otlp/.test(all.OTEL_TRACES_EXPORTER || "otlp");
  if (isOff || !(written || endpoint)) return undefined;
  // The headers for one collector must not go to another.
  const isForAnother = written?.url && endpoint && URL.parse(endpoint)?.origin !== new URL(written.url).origin;
  const variables = Object.entries(all).flatMap(([name, value]) =>
    name.startsWith("OTEL_") && value ? [[name, isForAnother && name.startsWith("OTEL_EXPORTER_") ? "" : value]] : [],
  );
  return { headers: {}, content: false, ...written, variables: Object.fromEntries(variables) };
}

/** The headers that the variables give, as a setting in which secrets are looked for. */
export function variableHeaders(tracing: Tracing | undefined): object {
  const { OTEL_EXPORTER_OTLP_HEADERS: all = "", OTEL_EXPORTER_OTLP_TRACES_HEADERS: own = "" } =
    tracing?.variables ?? {};
  return {
    headers: Object.fromEntries(new URLSearchParams(`${all},${own}`.replaceAll("+", "%2B").replaceAll(",", "&"))),
  };
}
