/** Teams of one name, with one queue server between them. */

import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { cli, running as launch } from "../support/cli.ts";
import { sql } from "../support/services.ts";
import { folder, freePorts, rpc, teamFile } from "../support/teams.ts";
import { noPostgres, noRedis, servers, submit, uniqueName } from "./backends.ts";

const running = servers();

const AGENT = "export default async (task) => task.input.text;";
/** A queue starts one job an hour, so a task runs only if no other has gone through the same queue. */
const agents = { solo: { run: "./agent.mjs", rate: { count: 1, per: "1h" } } };

async function serve(dir: string, settings: object): Promise<string> {
  const port = await freePorts();
  writeFileSync(join(dir, "team.yaml"), stringify(teamFile(agents, { ...settings, port })));
  await launch(dir, ["serve", "solo", "--port", String(port + 1)]);
  return `http://127.0.0.1:${port + 1}`;
}

async function expectToRun(url: string): Promise<void> {
  const id = await submit(url, "go");
  await expect.poll(async () => (await rpc(url, "GetTask", { id })).result.status.state).toBe("TASK_STATE_COMPLETED");
}

test.skipIf(noPostgres || noRedis).for(["redis", "postgres"] as const)(
  "a copy of a SQLite team's folder has a queue of its own on %s",
  async (server) => {
    const settings = { name: uniqueName(), queue: running[server].url };
    const [original, copy] = [folder({ "agent.mjs": AGENT, "team.yaml": teamFile(agents, settings) }), folder()];
    expect((await cli(original, ["ask", "first"])).code).toBe(0);
    cpSync(original, copy, { recursive: true });
    for (const url of await Promise.all([serve(original, settings), serve(copy, settings)])) await expectToRun(url);
  },
);

test.skipIf(noPostgres || noRedis)("each database has one queue, by whatever address it is reached", async () => {
  const [one, other] = [await running.postgres.database(), await running.postgres.database()];
  const settings = { name: uniqueName(), queue: running.redis.url };
  await sql(one, `CREATE ROLE ${settings.name} LOGIN PASSWORD 'second-user' SUPERUSER`);
  const alias = Object.assign(new URL(one), { username: settings.name, password: "second-user" }).href;
  const start = (store: string) => serve(folder({ "agent.mjs": AGENT }), { ...settings, store });
  const [first, second] = await Promise.all([start(one), start(other), start(alias)]);
  await expectToRun(first);
  await expectToRun(second);
  const redis = new Redis(running.redis.url);
  onTestFinished(() => redis.disconnect());
  expect(await redis.keys(`a2a:{${settings.name}.solo}:*:meta`)).toHaveLength(2);
});
