import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { getMimeType } from "hono/utils/mime";
import { packagePath } from "../../core/modules/installation.ts";
import type { App, HttpContext } from "../http/context.ts";

/** Should text from a document or a model ever reach the page as markup, it can still neither run nor call out. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The sandboxed preview of a report inherits this policy, and a report's styles are inline.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** The package holds each file once, compressed. */
async function serve(c: HttpContext, path: string, caching: string): Promise<Response> {
  const packed = await readFile(packagePath("dist/console", `${path}.gz`)).catch(() => undefined);
  if (!packed) return c.text("There is no such page. If this is a checkout, run `npm run build` first.", 404);
  const compressed = c.req.header("accept-encoding")?.includes("gzip");
  return new Response(compressed ? packed : gunzipSync(packed), {
    headers: {
      "content-type": getMimeType(path) ?? "application/octet-stream",
      ...(compressed && { "content-encoding": "gzip" }),
      vary: "accept-encoding",
      "cache-control": caching,
      "content-security-policy": POLICY,
      "x-content-type-options": "nosniff",
      "referrer-policy": "same-origin",
    },
  });
}

export function pageRoutes(app: App): void {
  app.get("/", (c) => serve(c, "index.html", "no-cache"));
  app.get("/assets/:name{[\\w-]+\\.\\w+}", (c) =>
    serve(c, `assets/${c.req.param("name")}`, "public, max-age=31536000, immutable"),
  );
}
