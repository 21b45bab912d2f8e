/** Teams run through the built command, for the benchmarks of this folder and for the chaos run. */

import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import { type Service, sparePort, startPostgres, startRedis } from "../../tests/support/services.ts";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** SQLite with the in-process queue, or a Postgres store with BullMQ on the named server. */
const BACKENDS = ["redis", "postgres", "sqlite"] as const;
export type Backend = (typeof BACKENDS)[number];

export function backendsNamed(name: string): Backend[] {
  const named = BACKENDS.filter((backend) => name === "all" || name === backend);
  if (named.length === 0) throw new Error(`--backend is all, ${BACKENDS.join(", ")}.`);
  return named;
}

export interface Servers {
  postgres?: Service;
  redis?: Service;
  settings: { store?: string; queue?: string };
  close(): Promise<unknown>;
}

export async function startServers(backend: Backend): Promise<Servers> {
  const postgres = backend === "sqlite" ? undefined : await startPostgres();
  const redis = backend === "redis" ? await startRedis() : undefined;
  const settings = { store: postgres?.url, queue: (redis ?? postgres)?.url };
  return { postgres, redis, settings, close: () => Promise.all([postgres?.close(), redis?.close()]) };
}

export interface UpTeam {
  dir: string;
  /** The first agent's address. */
  url: string;
  port: number;
  supervisor: ChildProcess;
  /** Ends the team, and leaves its folder to be read. */
  stop(): Promise<void>;
  /** Ends the team, and removes its folder. */
  close(): Promise<void>;
}

/** Runs `up` in a new folder, with `module` as the code of every agent. */
export async function up(module: URL, settings: object, members: Record<string, object>): Promise<UpTeam> {
  const dir = mkdtempSync(join(tmpdir(), "a2a-bench-"));
  const run = basename(fileURLToPath(module));
  copyFileSync(module, join(dir, run));
  const agents: Record<string, { port: number; run: string }> = {};
  for (const [name, member] of Object.entries(members)) agents[name] = { run, port: await sparePort(), ...member };
  const file = { version: 1, name: "bench", port: await sparePort(), ...settings, agents };
  writeFileSync(join(dir, "team.yaml"), stringify(file));
  const supervisor = spawn(process.execPath, [CLI, "up"], { cwd: dir, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(supervisor, "exit");
  const kill = () => void supervisor.kill("SIGKILL");
  process.on("exit", kill);
  await new Promise<void>((resolve, reject) => {
    let said = "";
    supervisor.stderr.on("data", (chunk) => {
      said = (said + chunk).slice(-4000);
      if (said.includes("is up")) resolve();
    });
    void exited.then(() => reject(new Error(said)));
  });
  const { port } = Object.values(agents)[0]!;
  const stop = async () => {
    supervisor.kill("SIGTERM");
    await exited;
    process.off("exit", kill);
  };
  const close = () => stop().then(() => rmSync(dir, { recursive: true }));
  return { dir, url: `http://127.0.0.1:${port}`, port, supervisor, stop, close };
}

export function childrenOf(pid: number): number[] {
  const { stdout, error } = spawnSync("pgrep", ["-P", String(pid)], { encoding: "utf8" });
  if (error) throw error;
  return stdout.split("\n").filter(Boolean).map(Number);
}
