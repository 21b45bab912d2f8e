import { TeamError } from "../core/errors.ts";
import type { HttpContext } from "./http-context.ts";

export const MAX_BODY_BYTES = 64_000_000;

function tooLarge(): TeamError {
  return new TeamError("request_too_large", `The request is larger than ${MAX_BODY_BYTES / 1e6} MB.`, {
    hint: "Send fewer or smaller files, or send a file by its URL.",
  });
}

export async function readJson(c: HttpContext): Promise<unknown> {
  if (Number(c.req.header("content-length")) > MAX_BODY_BYTES) throw tooLarge();
  const text = await c.req.text();
  try {
    return JSON.parse(text);
  } catch {
    throw new TeamError("parse_error", "The body is not valid JSON.", { hint: "Send one JSON object, as UTF-8." });
  }
}
