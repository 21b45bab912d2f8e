/** Redis as it is really deployed: as a cluster, with replicas, and with users of limited rights. */

import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import type { Agent } from "../../src/index.ts";
import { sparePort, startRedis } from "../support/services.ts";
import { team } from "../support/teams.ts";
import { noRedis } from "./backends.ts";

const echo: Agent = async (task) => task.input.text;

async function redis(...settings: string[]) {
  const server = await startRedis(...settings);
  const client = new Redis(server.url).on("error", () => {});
  onTestFinished(() => {
    client.disconnect();
    return server.close();
  });
  return { url: server.url, port: new URL(server.url).port, client };
}

test.skipIf(noRedis)("a cluster runs every agent's tasks, whichever node has its queue", async () => {
  const node = async (first: number) => {
    const bus = String(await sparePort());
    const started = await redis(
      "--cluster-enabled",
      "yes",
      "--cluster-port",
      bus,
      "--cluster-announce-ip",
      "127.0.0.1",
    );
    await started.client.call("CLUSTER", "ADDSLOTSRANGE", first, first + 8191);
    return { ...started, bus };
  };
  const nodes = await Promise.all([node(0), node(8192)]);
  await nodes[0].client.call("CLUSTER", "MEET", "127.0.0.1", nodes[1].port, nodes[1].bus);
  for (const { client } of nodes) await expect.poll(() => client.call("CLUSTER", "INFO")).toContain("cluster_state:ok");

  // The slots of test.front and test.echo are on different nodes.
  const front: Agent = (task) => task.call("echo", task.input);
  const running = await team({ front: { code: front, calls: ["echo"] }, echo }, { queue: nodes[0].url });
  expect((await running.ask("hello")).text).toBe("hello");
  for (const { client } of nodes) expect(await client.keys("a2a:*:id")).not.toEqual([]);
});

test.skipIf(noRedis)("a server that takes no writes is refused at the start, with the remedy", async () => {
  const primary = await redis("--user", "narrow", "on", ">secret", "~other:*", "+@all");
  const replica = await redis("--replicaof", "127.0.0.1", primary.port);
  await expect(team({ echo }, { queue: replica.url })).rejects.toMatchObject({
    code: "queue_unavailable",
    hint: expect.stringContaining("address of its primary"),
  });
  await expect(team({ echo }, { queue: primary.url.replace("//", "//narrow:secret@") })).rejects.toMatchObject({
    code: "queue_unavailable",
    hint: expect.stringContaining("rights"),
  });
});
