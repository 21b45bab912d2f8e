import type { Download } from "../core/agent/context.ts";
import { messageOf, TeamError } from "../core/errors.ts";
import { type Allowed, guardedFetch } from "./outbound.ts";

/** What is at an address that a caller or a search result gave. Throws a TeamError that names the cause. */
export async function download(
  url: string,
  allowed: Allowed,
  { signal, timeoutMs = 15_000, maxBytes = 10 * 2 ** 20 }: Parameters<Download>[1],
): Promise<{ bytes: Buffer; mediaType: string }> {
  try {
    if (!/^https?:/i.test(url)) throw new Error("it is not an http or https address");
    const response = await guardedFetch(allowed)(url, {
      signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
    });
    if (!response.ok) {
      await response.body?.cancel();
      throw new Error(`HTTP ${response.status}`);
    }
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`it is over ${maxBytes / 2 ** 20} MB`);
      chunks.push(chunk);
    }
    return { bytes: Buffer.concat(chunks), mediaType: response.headers.get("content-type") ?? "text/html" };
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof TeamError) throw error;
    const cause = messageOf((error instanceof Error && error.cause) || error);
    throw new TeamError("download_failed", `${url} could not be fetched: ${cause}.`, {
      hint: "Attach the file itself.",
    });
  }
}
