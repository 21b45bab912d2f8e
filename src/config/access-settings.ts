/** Who may call a team, and how its agents are reached. */

import * as z from "zod";
import { httpUrl } from "./values.ts";

const client = z.strictObject({
  token: z.string().min(1),
  admin: z.boolean().default(false),
});

export const accessTeamKeys = {
  clients: z.record(z.string().min(1).max(100), client).optional(),
  allow_private: z.array(z.string()).default([]).describe("Private hosts and ranges that callers and models may name"),
};

export const accessAgentKeys = {
  expose: z.boolean().default(false).describe("Clients may call this agent directly, as they may the entry"),
  host: z.string().default("127.0.0.1"),
  public_url: httpUrl.optional(),
};

/** The credentials that a `url:` agent is called with. */
export const foreignAccessKeys = {
  auth: z.strictObject({ token: z.string().min(1) }).optional(),
};
