import { LocalQueue } from "./local-queue.ts";
import type { Queue, QueueSettings } from "./queue.ts";

export interface QueueLocation extends QueueSettings {
  team: string;
  name: string;
  /** A `redis://` or `postgres://` address; absent for the in-process queue. */
  queue?: string | undefined;
}

export async function openQueue(location: QueueLocation): Promise<Queue> {
  return new LocalQueue(location);
}
