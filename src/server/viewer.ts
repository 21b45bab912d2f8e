/** For whom the operator asks. It is in base64, since escapes would make a long list of groups too long an address. */

import type { Viewer } from "../core/agent/define-agent.ts";
import type { HttpContext } from "./http/context.ts";

/** The person is left out where all who are in the same groups get the same answer. */
export type NamedViewer = Viewer & { person?: string };

export interface OperatorRequest {
  method?: "GET" | "POST" | "DELETE";
  query?: Record<string, string>;
  body?: Uint8Array;
}

export function viewerQuery(viewer: NamedViewer): string {
  return `viewer=${Buffer.from(JSON.stringify(viewer)).toString("base64url")}`;
}

export function viewerIn(c: HttpContext): NamedViewer {
  const given = c.req.query("viewer");
  return given ? JSON.parse(Buffer.from(given, "base64url").toString()) : { groups: [], isAdmin: false };
}
