import { loadOptional } from "../core/installation.ts";
import { LocalQueue } from "./local-queue.ts";
import type { Queue, QueueLocation } from "./queue.ts";

export async function openQueue(location: QueueLocation): Promise<Queue> {
  const url = location.queue;
  if (!url) return new LocalQueue(location);
  const onRedis = url.startsWith("redis");
  const { BullQueue } = await loadOptional("A shared queue", `bullmq@6.9 ${onRedis ? "ioredis@5" : "pg"}`, async () => {
    // BullMQ loads its driver only later, where a missing one would get no remedy.
    await (onRedis ? import("ioredis") : import("pg"));
    return import("./bull-queue.ts");
  });
  return new BullQueue(url, location);
}
