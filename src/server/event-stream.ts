import type { Logger } from "../core/logger.ts";

const encoder = new TextEncoder();

/** Well within the idle time of common proxies and load balancers. */
export const HEARTBEAT_MS = 15_000;

/** Server-sent events. Updates are pulled only as fast as the reader takes them, and a comment fills each silence. */
export function eventStream(
  updates: AsyncGenerator<unknown[], void, void>,
  frame: (update: unknown) => unknown,
  logger: Logger,
): Response {
  let heartbeat: ReturnType<typeof setInterval> | undefined;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      heartbeat = setInterval(() => {
        if (controller.desiredSize) controller.enqueue(encoder.encode(": heartbeat\n\n"));
      }, HEARTBEAT_MS);
      // After a failure the stream ends early, and the reader subscribes again.
      const next = await updates.next().catch((error: unknown) => logger("warn", "A stream was cut short.", { error }));
      clearInterval(heartbeat);
      if (!next || next.done) return controller.close();
      controller.enqueue(
        encoder.encode(next.value.map((update) => `data: ${JSON.stringify(frame(update))}\n\n`).join("")),
      );
    },
    cancel() {
      clearInterval(heartbeat);
      void updates.return();
    },
  });
  return new Response(body, {
    headers: { "content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no" },
  });
}
