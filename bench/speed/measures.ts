import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { audienceOf, tokenSigner } from "../../src/access/agent-token.ts";
import { privateKeyOf } from "../../src/access/keys.ts";
import type { TimelineEntry } from "../../src/core/task/extension.ts";
import { EXTENSION } from "../../src/core/task/wire.ts";
import { autopilot } from "./autopilot.ts";
import { barChart } from "./chart.ts";
import { doors } from "./doors.ts";
import { interleaved, medianMs, ratio, report } from "./figures.ts";
import { files } from "./files.ts";
import { call, connection, echo, flood, stream, streamChunks } from "./load.ts";
import { loop } from "./loop.ts";
import { office } from "./office.ts";
import { repository } from "./repository.ts";
import { sleepers } from "./sleepers.ts";
import { streams } from "./streams.ts";
import { CLI, other, ours, relayTo, type Subject, scratchDir } from "./subjects.ts";

const ROUNDS = 5;
const ROUND_MS = 2000;

async function stopAll(...subjects: Subject[]): Promise<void> {
  await Promise.all(subjects.map((subject) => subject.stop()));
}

async function throughput(): Promise<void> {
  const all = await Promise.all([other("bare"), other("sdk"), other("sdk-sqlite"), ours()]);
  const [bare, sdk, sqlite, team] = all;
  const sign = tokenSigner(
    "relay",
    privateKeyOf({ stateDir: join(team.dir, ".a2a-team"), variables: {} }, "relay"),
    audienceOf("bench", "echo"),
  );
  for (const { port } of all) await flood(port, { ms: 2 * ROUND_MS });
  const rate = await interleaved(ROUNDS, "tasks/s", {
    "bare node:http": () => flood(bare.port, { ms: ROUND_MS }),
    "a2a-team": () => flood(team.port, { ms: ROUND_MS }),
    "a2a-team, with an agent's token": async () =>
      flood(team.port, { ms: ROUND_MS, headers: { authorization: `Bearer ${await sign("local")}` } }),
    "SDK in memory": () => flood(sdk.port, { ms: ROUND_MS }),
    "SDK on SQLite": () => flood(sqlite.port, { ms: ROUND_MS }),
  });
  ratio("times the SDK in memory", rate["a2a-team"] / rate["SDK in memory"], "3");
  ratio("times the SDK on SQLite", rate["a2a-team"] / rate["SDK on SQLite"], "10");
  ratio("with a token, of without", rate["a2a-team, with an agent's token"] / rate["a2a-team"], "0.85");
  if (process.argv.includes("--chart")) {
    writeFileSync("docs/images/throughput.svg", barChart("Tasks a second, 32 connections", rate));
  }
  const alone = await interleaved(ROUNDS, "tasks/s", {
    "one connection: a2a-team": () => flood(team.port, { connections: 1, ms: ROUND_MS / 2 }),
    "one connection: SDK on SQLite": () => flood(sqlite.port, { connections: 1, ms: ROUND_MS / 2 }),
  });
  ratio("times the SDK on SQLite", alone["one connection: a2a-team"] / alone["one connection: SDK on SQLite"], "3");
  await stopAll(...all);
}

async function hop(): Promise<void> {
  const team = await ours();
  const relay = await relayTo(team);
  const [direct, relayed] = [connection(team.port), connection(relay.port)];
  await flood(relay.port, { connections: 4, tasks: 3000 });
  const firstToken = async (client: typeof direct): Promise<number> => {
    const began = performance.now();
    let elapsed = 0;
    for await (const event of stream(client, "first")) if (event.artifactUpdate) elapsed ||= performance.now() - began;
    return elapsed;
  };
  const ms = await interleaved(ROUNDS, "ms", {
    direct: () => medianMs(200, () => echo(direct)),
    "through a second agent": () => medianMs(200, () => echo(relayed)),
  });
  ratio("ms added by a hop", ms["through a second agent"] - ms.direct, "under 2");
  await interleaved(21, "ms", {
    "first token, direct": () => firstToken(direct),
    "first token, through a second agent": () => firstToken(relayed),
  });
  await Promise.all([direct.close(), relayed.close()]);
  await stopAll(relay, team);
}

/** A canceled task answers only once its descendants have ended, which its timeline shows. */
async function cancel(): Promise<void> {
  const team = await ours();
  const relay = await relayTo(team);
  const front = await relayTo(team, "front");
  const client = connection(front.port);
  const times: number[] = [];
  for (let round = 0; round < 21; round += 1) {
    const follower = connection(front.port);
    const { id } = (await stream(follower, "hang").next()).value.task;
    await sleep(300);
    const began = performance.now();
    const { metadata } = await call(client, "CancelTask", { id });
    times.push(performance.now() - began);
    const timeline: TimelineEntry[] = metadata[EXTENSION].timeline;
    if (!timeline.some(({ agent, type }) => agent === "echo" && type === "task_ended")) throw new Error("Not canceled");
    await follower.destroy();
  }
  report("from cancel to a grandchild's end", times, "ms");
  await client.close();
  await stopAll(front, relay, team);
}

async function chunks(): Promise<void> {
  const [sdk, team] = await Promise.all([other("sdk"), ours()]);
  // CPU time is counted in ticks of 10 ms, so a cheap stream is run several times over.
  const cpuOf = (subject: Subject, count: number, times: number) => async () => {
    const before = subject.cpuMs();
    for (let time = 0; time < times; time += 1) await streamChunks(subject.port, count);
    return (subject.cpuMs() - before) / times;
  };
  const cpu = await interleaved(3, "ms of CPU", {
    "2,000 chunks: SDK": cpuOf(sdk, 2000, 1),
    "2,000 chunks": cpuOf(team, 2000, 10),
    "20,000 chunks": cpuOf(team, 20_000, 1),
  });
  ratio("the SDK's CPU over ours", cpu["2,000 chunks: SDK"] / cpu["2,000 chunks"], "20");
  ratio("20,000 over 2,000", cpu["20,000 chunks"] / cpu["2,000 chunks"], "at most 12");
  await stopAll(sdk, team);
}

async function memory(): Promise<void> {
  const [sdk, team, holding] = await Promise.all([other("sdk"), ours(), ours()]);
  await sleep(2000);
  ratio(
    "idle, over the SDK's",
    report("idle", [team.rssMb()], "MB") / report("idle: SDK", [sdk.rssMb()], "MB"),
    "at most 1.4",
  );
  await flood(team.port, { tasks: 30_000 });
  const early = report("after 30,000 tasks", [team.rssMb()], "MB");
  await flood(team.port, { tasks: 270_000 });
  ratio("300,000 over 30,000", report("after 300,000 tasks", [team.rssMb()], "MB") / early, "level");

  await flood(holding.port, { tasks: 5000 });
  const before = holding.rssMb();
  const clients = Array.from({ length: 2000 }, () => connection(holding.port));
  for (const client of clients) if (!(await stream(client, "hang").next()).value.task) throw new Error("No stream");
  await sleep(2000);
  ratio("kB for each of 2,000 open streams", ((holding.rssMb() - before) * 1024) / clients.length, "under 35");
  await Promise.all(clients.map((client) => client.destroy()));
  await stopAll(sdk, team, holding);
}

async function stored(): Promise<void> {
  const stores = [];
  for (const tasks of [10_000, 1_000_000]) {
    const team = await ours();
    const client = connection(team.port);
    const ids: string[] = [];
    for (let part = 0; part < 200; part += 1) {
      await flood(team.port, { tasks: tasks / 200 - 1 });
      ids.push(await echo(client));
    }
    await client.close();
    await team.stop();
    stores.push({ tasks, dir: team.dir, ids, start: [] as number[], get: [] as number[], list: [] as number[] });
  }
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const store of stores) {
      const team = await ours(store.dir);
      const client = connection(team.port);
      const ids = store.ids.values();
      store.start.push(team.startMs);
      store.get.push(await medianMs(store.ids.length, () => call(client, "GetTask", { id: ids.next().value })));
      store.list.push(await medianMs(30, () => call(client, "ListTasks", {})));
      if ((await call(client, "ListTasks", {})).totalSize !== store.tasks) throw new Error("Tasks are missing");
      await client.close();
      await team.stop();
    }
  }
  for (const what of ["get", "list", "start"] as const) {
    const [small = 0, large = 0] = stores.map((store) =>
      report(`${what} at ${store.tasks.toLocaleString("en")}`, store[what], "ms"),
    );
    ratio("a million over 10,000", large / small, "at most 2");
  }
}

async function start(): Promise<void> {
  const coldStart = (launch: () => Promise<Subject>) => async () => {
    const subject = await launch();
    await subject.stop();
    return subject.startMs;
  };
  const ms = await interleaved(9, "ms", {
    "cold start: SDK": coldStart(() => other("sdk")),
    "cold start": coldStart(ours),
    "--help": () => medianMs(1, async () => execFileSync(process.execPath, [CLI, "--help"])),
  });
  ratio("cold start over the SDK's", ms["cold start"] / ms["cold start: SDK"], "at most 1.5; --help under 150 ms");
}

async function install(): Promise<void> {
  const dir = scratchDir();
  execFileSync("npm", ["pack", "--ignore-scripts", "--pack-destination", dir], { stdio: "ignore" });
  const [tarball] = readdirSync(dir);
  writeFileSync(join(dir, "package.json"), "{}");
  execFileSync("npm", ["install", `./${tarball}`], { cwd: dir, stdio: "ignore" });
  for (const [label, flags] of [
    ["MB of files", ["--apparent-size"]],
    ["MB on disk", []],
  ] as const) {
    const bytes = Number.parseInt(
      execFileSync("du", ["-sB1", ...flags, join(dir, "node_modules")], { encoding: "utf8" }),
      10,
    );
    ratio(label, bytes / 1e6, "under 100");
  }
}

export const MEASURES: Record<string, () => Promise<void>> = {
  throughput,
  doors,
  hop,
  cancel,
  chunks,
  memory,
  start,
  install,
  stored,
  files,
  loop,
  repository,
  autopilot,
  sleepers,
  streams,
  office,
};
