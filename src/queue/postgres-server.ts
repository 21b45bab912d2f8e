import { createPostgresBackend, type PostgresPoolConfig, Queue as Producer, Worker } from "bullmq";
import { connectionTo } from "../store/postgres/connection.ts";
import type { QueueServer } from "./bull-queue.ts";

const SCHEMA = "a2a_queue";

/** Where one agent's queue is kept in Postgres. */
export async function postgresServer(url: string, agent: string, storeId: string): Promise<QueueServer> {
  const name = `${agent}.${storeId}`;
  const connection: PostgresPoolConfig = { ...(await connectionTo(url, "queue")), schema: SCHEMA, max: 3 };
  return {
    producer: (options) =>
      new Producer(name, { ...options, connection: { ...connection, migrate: true } }, createPostgresBackend),
    worker: (run, options) => new Worker(name, run, { ...options, connection }, createPostgresBackend),
    hint: "Give `queue:` the server's own address, not a pooler's, and a user with the right to create schemas.",
  };
}
