/** What starts runs without a caller: a schedule, or another service's webhook. */

import * as z from "zod";
import type { Json } from "../core/json.ts";
import { name } from "../core/schema/values.ts";

const webhook = z.strictObject({
  signature: z
    .enum(["standard", "github"])
    .describe("How the sender signs: as Standard Webhooks says, or with GitHub's X-Hub-Signature-256"),
  secret: z
    .string()
    .min(1, "Expected the secret that the sender signs with")
    .describe("The secret that the sender signs with"),
});

const trigger = z
  .strictObject({
    cron: z.string().optional().describe("The schedule: five fields, or six with the seconds first"),
    timezone: z.string().optional().describe("The schedule's time zone, such as Asia/Seoul; by default, UTC"),
    webhook: webhook.optional().describe("Starts a run for each signed POST to /hooks/NAME"),
    to: name.optional().describe("The agent that is asked; by default, the entry"),
    as: z
      .string()
      .min(1)
      .optional()
      .describe("The client that owns the runs; with no clients, the account that started the team"),
    text: z.string().optional().describe("The text of each run's request"),
    data: z
      .unknown()
      .transform((data) => data as Json)
      .optional()
      .describe("The data of each scheduled run's request"),
  })
  .superRefine((value, context) => {
    const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: "custom", message, path });
    if ("cron" in value === "webhook" in value) return refuse("A trigger has exactly one of cron and webhook");
    if (value.webhook && "timezone" in value) refuse("Only a cron trigger has a time zone. Remove it", "timezone");
    if (value.webhook && "data" in value) refuse("A webhook's data is the body that it is sent. Remove this", "data");
  });

export type WebhookSettings = z.output<typeof webhook>;

export const triggerTeamKeys = {
  triggers: z
    .record(name, trigger)
    .optional()
    .describe("Schedules and webhooks that start runs, by name. See docs/triggers.md"),
};
