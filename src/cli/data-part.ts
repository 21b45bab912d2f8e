import * as z from "zod";
import type { Content } from "../core/agent/content.ts";
import { TeamError } from "../core/errors.ts";
import { hasRoundedNumber } from "../core/json.ts";

/** A data part. A whole number that JavaScript would round is refused, since it is usually someone's id. */
export const dataPart = z
  .json()
  .refine((data) => !hasRoundedNumber(data), "a number is too large to be sent exactly; put it in quotes");

/** What `--data` gives. */
export function parseData(text: string | undefined): Content["data"] {
  try {
    return text === undefined ? undefined : dataPart.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? error.issues[0]?.message : "it is not JSON";
    throw new TeamError("usage", `--data cannot be sent: ${cause}.`, {
      hint: `Quote it for the shell, as in: --data '{"order": "A-17"}'`,
    });
  }
}
