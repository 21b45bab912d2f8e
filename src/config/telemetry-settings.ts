import * as z from "zod";
import { httpUrl } from "../core/schema/values.ts";

export const telemetryTeamKeys = {
  tracing: z
    .strictObject({
      url: httpUrl.describe("The base address of an OTLP/HTTP collector"),
      headers: z.record(z.string(), z.string()).default({}),
      content: z.boolean().default(false).describe("Puts each task's request and answer on its span"),
    })
    .optional(),
  metrics: z
    .strictObject({ token: z.string().min(1) })
    .optional()
    .describe("The bearer token that /metrics asks for"),
};
