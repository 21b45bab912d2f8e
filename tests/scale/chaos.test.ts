import { expect, test } from "vitest";
import { chaos } from "../../bench/chaos/chaos.ts";
import { noPostgres, noRedis } from "./backends.ts";

test.skipIf(noPostgres || noRedis)("runs outlast a kill, a freeze, and crashes of Redis and Postgres", async () => {
  expect((await chaos({ backend: "redis", seed: 1, runs: 48, faults: 4 })).violations).toEqual([]);
});

test("runs on SQLite outlast kills", async () => {
  expect((await chaos({ backend: "sqlite", seed: 1, runs: 48, faults: 4 })).violations).toEqual([]);
});
