import { type FileSource, jsonPieces } from "../../a2a/outgoing-json.ts";
import type { Logger } from "../../core/redaction/logger.ts";

const encoder = new TextEncoder();

/** Well within the idle time of common proxies and load balancers. */
export const HEARTBEAT_MS = 15_000;

/** Server-sent events. Updates are pulled only as fast as the reader takes them, and a comment fills each silence. */
export function eventStream(
  updates: AsyncGenerator<unknown[], void, void>,
  frame: (update: unknown) => unknown,
  { logger, files, last }: { logger: Logger; files: FileSource; last?: string | undefined },
): Response {
  let heartbeat: ReturnType<typeof setInterval> | undefined;
  let betweenEvents = true;

  async function* texts(): AsyncGenerator<string, void, void> {
    for await (const batch of updates) {
      let text = "";
      for (const update of batch) {
        const json = jsonPieces(frame(update), files);
        if (typeof json === "string") text += `data: ${json}\n\n`;
        else {
          betweenEvents = false;
          yield `${text}data: `;
          yield* json;
          text = "\n\n";
        }
      }
      betweenEvents = true;
      yield text;
    }
    if (last) yield `data: ${last}\n\n`;
  }

  const source = texts();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      heartbeat = setInterval(() => {
        if (betweenEvents && controller.desiredSize) controller.enqueue(encoder.encode(": heartbeat\n\n"));
      }, HEARTBEAT_MS);
      // After a failure the stream ends early, and the reader subscribes again.
      const next = await source.next().catch((error: unknown) => logger("warn", "A stream was cut short.", { error }));
      clearInterval(heartbeat);
      if (!next || next.done) return controller.close();
      controller.enqueue(encoder.encode(next.value));
    },
    cancel() {
      clearInterval(heartbeat);
      void source.return();
    },
  });
  return new Response(body, {
    headers: { "content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no" },
  });
}
