import { loadOptional } from "../core/modules/installation.ts";
import { LocalQueue } from "./local-queue.ts";
import type { Queue, QueueLocation } from "./queue.ts";
import { identityOf } from "./store-identity.ts";

export async function openQueue(location: QueueLocation): Promise<Queue> {
  const url = location.queue;
  if (!url) return new LocalQueue(location);
  const reach = url.startsWith("redis")
    ? (await loadOptional("A shared queue", "bullmq@6.9 ioredis@5", () => import("./redis-server.ts"))).redisServer
    : (await loadOptional("A shared queue", "bullmq@6.9 pg", () => import("./postgres-server.ts"))).postgresServer;
  const { BullQueue } = await import("./bull-queue.ts");
  // A process drops the job of a task that its store does not have, so each store has a queue of its own.
  const storeId = await identityOf(location);
  return new BullQueue(url, () => reach(url, `${location.team}.${location.name}`, storeId), location);
}
