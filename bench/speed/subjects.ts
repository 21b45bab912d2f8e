/** The servers under measure, each a process of its own. */

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const CLI = resolve("dist/cli.js");
/** On the checkout's own disk, since a temporary folder may be in memory, where a sync is free. */
export const SCRATCH = resolve(".a2a-team/bench");
const SERVERS = resolve("bench/speed/servers");

export interface Subject {
  port: number;
  dir: string;
  startMs: number;
  cpuMs(): number;
  rssMb(): number;
  /** The most that it has had resident. */
  peakMb(): number;
  stop(): Promise<void>;
}

let nextPort = 20_000 + Math.floor(Math.random() * 100) * 100;

function takePorts(): number {
  nextPort += 4;
  return nextPort;
}

export function scratchDir(): string {
  mkdirSync(SCRATCH, { recursive: true });
  return mkdtempSync(join(SCRATCH, "run-"));
}

function answers(port: number): Promise<boolean> {
  return new Promise((done) => {
    const options = { host: "127.0.0.1", port, path: "/.well-known/agent-card.json", agent: false };
    get(options, (response) => done(response.resume().statusCode === 200)).on("error", () => done(false));
  });
}

async function launch(port: number, dir: string, args: string[]): Promise<Subject> {
  const began = performance.now();
  const flags = process.env.PROFILE ? ["--cpu-prof", "--cpu-prof-dir", resolve(process.env.PROFILE)] : [];
  const child: ChildProcess = spawn(process.execPath, [...flags, ...args], { cwd: dir, stdio: "ignore" });
  process.once("exit", () => child.kill("SIGKILL"));
  while (!(await answers(port))) {
    if (child.exitCode !== null) throw new Error(`${args.join(" ")} ended with ${child.exitCode}`);
    await sleep(5);
  }
  const proc = (file: string): string => readFileSync(`/proc/${child.pid}/${file}`, "utf8");
  return {
    port,
    dir,
    startMs: performance.now() - began,
    // User and system time of all threads, in ticks of 10 ms.
    cpuMs: () =>
      10 *
      proc("stat")
        .split(" ")
        .slice(13, 15)
        .reduce((sum, ticks) => sum + Number(ticks), 0),
    rssMb: () => Number(/VmRSS:\s+(\d+)/.exec(proc("status"))?.[1]) / 1024,
    peakMb: () => Number(/VmHWM:\s+(\d+)/.exec(proc("status"))?.[1]) / 1024,
    async stop() {
      child.kill("SIGINT");
      await once(child, "exit");
    },
  };
}

/** A folder with a team in which `front` calls `relay`, which calls `echo`. Returns echo's port; theirs follow. */
function writeTeam(dir: string, echoSettings: object, teamSettings: object, relaySettings: object): number {
  const port = takePorts();
  const agents = {
    echo: { run: join(SERVERS, "echo.mjs"), port, ...echoSettings },
    relay: { run: join(SERVERS, "relay.mjs"), port: port + 1, calls: ["echo"], expose: true, ...relaySettings },
    front: { run: join(SERVERS, "relay.mjs"), port: port + 2, calls: ["relay"], expose: true },
  };
  writeFileSync(
    join(dir, "team.yaml"),
    JSON.stringify({ version: 1, name: "bench", port: port + 3, ...teamSettings, agents }),
  );
  return port;
}

export function ours(
  dir = scratchDir(),
  echoSettings: object = {},
  teamSettings: object = {},
  relaySettings: object = {},
): Promise<Subject> {
  return launch(writeTeam(dir, echoSettings, teamSettings, relaySettings), dir, [CLI, "serve", "echo"]);
}

export function relayTo(echo: Subject, name: "relay" | "front" = "relay"): Promise<Subject> {
  return launch(echo.port + (name === "relay" ? 1 : 2), echo.dir, [CLI, "serve", name]);
}

export function other(kind: "bare" | "sdk" | "sdk-sqlite" | "slow-model"): Promise<Subject> {
  const port = takePorts();
  const script = join(SERVERS, `${kind.replace("-sqlite", "")}.mjs`);
  return launch(port, scratchDir(), [script, String(port), ...(kind === "sdk-sqlite" ? ["tasks.db"] : [])]);
}

/** Sends a text, and gives that of the answer. */
export async function send({ port }: Subject, text: string, configuration: object = {}): Promise<string> {
  const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }] };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message, configuration } });
  const response = await fetch(`http://127.0.0.1:${port}/`, {
    method: "POST",
    headers: { "a2a-version": "1.0" },
    body,
  });
  const answer = await response.json();
  if (!answer.result || answer.result.task.status.state === "TASK_STATE_FAILED")
    throw new Error(JSON.stringify(answer).slice(0, 1000));
  return answer.result.task.artifacts[0]?.parts[0].text ?? "";
}
