import { afterAll, beforeAll } from "vitest";
import { installed, type Postgres, type Service, startPostgres, startRedis } from "../support/services.ts";
import { rpc, userMessage } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

export const noPostgres = missing("PostgreSQL", installed.postgres);
export const noRedis = missing("redis-server", installed.redis);

/** The servers of one test file. They are there once its tests run. */
export function servers(): { postgres: Postgres; redis: Service } {
  const started = {} as { postgres: Postgres; redis: Service };
  beforeAll(async () => {
    if (!noPostgres) started.postgres = await startPostgres();
    if (!noRedis) started.redis = await startRedis();
  });
  afterAll(async () => {
    await Promise.all(Object.values(started).map((service) => service.close()));
  });
  return started;
}

/** Teams of different names share a server and nothing in it. */
export function uniqueName(): string {
  return `t${crypto.randomUUID().slice(0, 8)}`;
}

/** Starts a task without waiting for it, with `data` in the extension's metadata. Resolves with its id. */
export async function submit(url: string, text: string, data: object = {}): Promise<string> {
  const message = userMessage(text, { metadata: { "urn:a2a-team:v1": data } });
  return (await rpc(url, "SendMessage", { message, configuration: { returnImmediately: true } })).result.task.id;
}
