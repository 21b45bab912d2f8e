import { Queue as Producer, Worker } from "bullmq";
import { Cluster, Redis, type RedisOptions } from "ioredis";
import { messageOf, TeamError } from "../core/errors.ts";
import { abortable, ignore } from "../core/waiting.ts";
import type { QueueServer } from "./bull-queue.ts";

const CONNECT_TIMEOUT_MS = 10_000;
const RECONNECT_MS = 500;
const PREFIX = "a2a";
const HINT = "Check that it is running, and the address and password in `queue:`.";

const RECONNECTING = {
  retryStrategy: () => RECONNECT_MS,
  // After a failover the address leads to the new primary, while open connections stay with the old one.
  reconnectOnError: ({ message }: Error) => message.includes("READONLY"),
};

/** By the first word of Redis's refusal, or by Node's words. */
const REMEDIES: [RegExp, string][] = [
  [/^READONLY/, "That server is a read-only replica. Give `queue:` the address of its primary."],
  [/^NOPERM/, "Give the user in `queue:` the rights to the keys a2a:{TEAM.AGENT}:* that docs/deploy.md lists."],
  [
    /^CLUSTERDOWN|slots cache/,
    "Check that the cluster serves every slot, and that each node's address can be reached.",
  ],
  [
    /certificate/,
    "Name the file of the certificate's authority in NODE_EXTRA_CA_CERTS, and use a host name that it has.",
  ],
];

function clusterOf({ host, port, username, password, tls }: RedisOptions): Cluster {
  return new Cluster([{ host, port }], {
    redisOptions: { username, password, tls, maxRetriesPerRequest: null },
    clusterRetryStrategy: () => RECONNECT_MS,
    // Certificates name hosts, so a node's name is not replaced by its address.
    dnsLookup: (name, found) => found(null, name),
  });
}

/**
 * Tries a write to `key`, since a server that takes none would leave an agent that looks healthy and runs nothing.
 * Gives a client of the whole cluster if the address is a node of one.
 */
async function reach(url: string, key: string): Promise<Cluster | undefined> {
  let lastError: unknown;
  const note = (error: unknown): void => {
    lastError = error;
  };
  const server = new Redis(url, { retryStrategy: () => RECONNECT_MS, maxRetriesPerRequest: null }).on("error", note);
  const signal = AbortSignal.timeout(CONNECT_TIMEOUT_MS);
  let cluster: Cluster | undefined;
  try {
    const info = await abortable(server.info(), signal);
    if (info.includes("cluster_enabled:1")) cluster = clusterOf(server.options).on("error", note);
    await abortable((cluster ?? server).del(key), signal);
    return cluster;
  } catch (error) {
    cluster?.disconnect();
    const cause = messageOf(signal.aborted ? (lastError ?? error) : error).replace(/\.$/, "") || "no connection";
    throw new TeamError("queue_unavailable", `The queue at ${new URL(url).host} cannot be used: ${cause}.`, {
      hint: REMEDIES.find(([fault]) => fault.test(cause))?.[1] ?? HINT,
      transient: true,
      cause: error,
    });
  } finally {
    server.disconnect();
  }
}

/** Where one agent's queue is kept in Redis, on a single server or on a cluster. */
export async function redisServer(url: string, name: string, storeId: string): Promise<QueueServer> {
  // A hash tag keeps the queue's keys in one slot of a cluster, as BullMQ's scripts need.
  const prefix = `${PREFIX}:{${name}}`;
  const cluster = await reach(url, `${prefix}:probe`);
  const single = { url, ...RECONNECTING };
  // In an outage a producer fails at once, so that no request waits for it, and a worker waits.
  const sending = cluster?.duplicate([], { enableOfflineQueue: false }).on("error", ignore) ?? {
    ...single,
    enableOfflineQueue: false,
  };
  const working = cluster ?? { ...single, maxRetriesPerRequest: null };
  return {
    producer: (options) => new Producer(storeId, { ...options, prefix, connection: sending }),
    worker: (run, options) => new Worker(storeId, run, { ...options, prefix, connection: working }),
    hint: HINT,
    close() {
      for (const client of [sending, working]) if (client instanceof Cluster) client.disconnect();
    },
  };
}
