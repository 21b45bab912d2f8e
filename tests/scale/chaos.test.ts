import { expect, test } from "vitest";
import { chaos } from "../../bench/chaos/chaos.ts";
import { missing } from "../support/tools.ts";
import { noPostgres, noRedis } from "./backends.ts";

const noPgrep = missing("pgrep");

test.skipIf(noPostgres || noRedis || noPgrep)(
  "runs that wait outlast a kill, a freeze, and crashes of Redis and Postgres",
  async () => {
    expect((await chaos({ backend: "redis", seed: 1, runs: 18, faults: 4 })).violations).toEqual([]);
  },
);

test.skipIf(noPgrep)("runs that wait on SQLite outlast kills", async () => {
  expect((await chaos({ backend: "sqlite", seed: 1, runs: 18, faults: 4 })).violations).toEqual([]);
});
