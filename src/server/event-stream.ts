import type { UpdateStream } from "../a2a/handler.ts";
import type { StreamResponse } from "../core/wire.ts";

const encoder = new TextEncoder();

/** Server-sent events. Updates are pulled only as fast as the reader takes them. */
export function eventStream(updates: UpdateStream, frame: (update: StreamResponse) => unknown): Response {
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await updates.next();
      if (next.done) return controller.close();
      controller.enqueue(
        encoder.encode(next.value.map((update) => `data: ${JSON.stringify(frame(update))}\n\n`).join("")),
      );
    },
    cancel: () => void updates.return(),
  });
  return new Response(body, {
    headers: { "content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no" },
  });
}
