import { TeamError } from "../../core/errors.ts";
import { MAX_BODY_BYTES } from "./body.ts";
import type { HttpContext } from "./context.ts";

export async function readBytes(c: HttpContext): Promise<Buffer> {
  if (Number(c.req.header("content-length")) <= MAX_BODY_BYTES) return Buffer.from(await c.req.arrayBuffer());
  throw new TeamError("request_too_large", `A request must state its length, of at most ${MAX_BODY_BYTES / 1e6} MB.`, {
    hint: "Send fewer or smaller files.",
  });
}
