/** Agents that join and leave a running team. */

import * as z from "zod";
import { duration, httpUrl } from "../core/schema/values.ts";

const MIN_TTL_MS = 500;
const MAX_TTL_MS = 3_600_000;

const token = z.string().min(1);

export const swarmAgentKeys = {
  registry: z
    .strictObject({
      token: token.describe("Whoever has it may register an agent"),
      ttl: duration
        .refine((ms) => ms >= MIN_TTL_MS && ms <= MAX_TTL_MS, "Expected a duration from 500ms to 1h")
        .prefault("30s")
        .describe("How long a registered agent stays in routing after its last heartbeat"),
    })
    .optional()
    .describe("Lets agents register as peers of this one while it runs"),
  register: z
    .strictObject({
      url: httpUrl.describe("That agent's address"),
      token: token.describe("The token of its registry"),
      client_token: token.optional().describe("The token of one of this team's clients, as whom that agent then calls"),
    })
    .optional()
    .describe("Joins a running agent that has a `registry`. See docs/swarms.md"),
};
