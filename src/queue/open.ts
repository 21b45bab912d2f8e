import { loadOptional } from "../core/installation.ts";
import { LocalQueue } from "./local-queue.ts";
import type { Queue, QueueLocation } from "./queue.ts";

export async function openQueue(location: QueueLocation): Promise<Queue> {
  const url = location.queue;
  if (!url) return new LocalQueue(location);
  const reach = url.startsWith("redis")
    ? (await loadOptional("A shared queue", "bullmq@6.9 ioredis@5", () => import("./redis-server.ts"))).redisServer
    : (await loadOptional("A shared queue", "bullmq@6.9 pg", () => import("./postgres-server.ts"))).postgresServer;
  const { BullQueue } = await import("./bull-queue.ts");
  return new BullQueue(url, reach, location);
}
