/** Real PostgreSQL and Redis servers, each on a loopback port and in a folder of its own. Benchmarks use them too. */

import { type ChildProcess, execFile, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  chownSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";

export interface Service {
  url: string;
  pid(): number;
  /** The end of what the server has logged. */
  log(): string;
  /** Ends the server as a crash would. */
  crash(): Promise<void>;
  /** Starts it again on the same port. PostgreSQL recovers its data; Redis comes back empty. */
  start(): Promise<void>;
  /** Ends the server and removes its files. */
  close(): Promise<void>;
}

export interface Postgres extends Service {
  /** The address of a new, empty database. */
  database(): Promise<string>;
}

const DEBIAN = "/usr/lib/postgresql";
const NOBODY = 65_534;
/** PostgreSQL and PgBouncer refuse to run as root. */
const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
const pgbouncer = ["pgbouncer", "/usr/sbin/pgbouncer"].find((path) => spawnSync(path, ["--version"]).status === 0);

const { TEST_POSTGRES_BIN, PATH = "" } = process.env;
const debianBins = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
export const postgresBin = (TEST_POSTGRES_BIN ? [TEST_POSTGRES_BIN] : [...debianBins, ...PATH.split(":")]).find((dir) =>
  ["initdb", "postgres"].every((program) => existsSync(join(dir, program))),
);

function postgresHas(extension: string): boolean {
  const share = postgresBin && spawnSync(join(postgresBin, "pg_config"), ["--sharedir"], { encoding: "utf8" }).stdout;
  return !!share && existsSync(join(share.trim(), "extension", `${extension}.control`));
}

/** For `missing(name, isPresent)`. TEST_POSTGRES_BIN names the folder of a PostgreSQL other than the system's. */
export const installed = {
  postgres: postgresBin !== undefined,
  pgvector: postgresHas("vector"),
  pgbouncer: pgbouncer !== undefined,
  redis: spawnSync("redis-server", ["--version"]).status === 0,
};

/** Below the range that the system hands out, so that no client takes it while the server restarts. */
export async function sparePort(): Promise<number> {
  for (;;) {
    const port = 10_000 + Math.floor(Math.random() * 22_000);
    const server = createServer().listen(port, "127.0.0.1");
    if (!(await once(server, "listening").catch(() => undefined))) continue;
    await once(server.close(), "close");
    return port;
  }
}

interface Program {
  command: string;
  args: string[];
  options: SpawnOptions & { cwd: string };
  ready: RegExp;
  crashSignal: NodeJS.Signals;
}

async function serve(url: string, { command, args, options, ready, crashSignal }: Program): Promise<Service> {
  let child: ChildProcess;
  let exited: Promise<unknown>;
  let output = "";
  const kill = () => void child.kill(crashSignal);
  const start = () =>
    new Promise<void>((resolve, reject) => {
      output = "";
      child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
      exited = once(child, "exit").then(() => reject(new Error(`${command} ended:\n${output}`)), reject);
      for (const stream of [child.stdout, child.stderr]) {
        stream?.on("data", (chunk) => {
          output = (output + chunk).slice(-10_000);
          if (ready.test(output)) resolve();
        });
      }
    });
  const crash = async () => {
    kill();
    await exited;
  };
  process.on("exit", kill);
  await start();
  return {
    url,
    pid: () => child.pid!,
    log: () => output,
    start,
    crash,
    async close() {
      await crash();
      process.off("exit", kill);
      rmSync(options.cwd, { recursive: true, force: true });
    },
  };
}

/** One statement on a connection of its own. */
export async function sql(url: string, text: string, values: unknown[] = []): Promise<any[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

function writeFiles(dir: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(dir, name), text, { mode: 0o600 });
    if (user) chownSync(join(dir, name), user.uid, user.gid);
  }
}

/** `initdb` costs several times what a copy of its result does, so that is kept for each build of PostgreSQL. */
async function initialise(initdb: string, options: { cwd: string }): Promise<void> {
  const { ino, mtimeMs } = statSync(initdb);
  const kept = join(import.meta.dirname, `../../node_modules/.cache/initdb-${ino}-${mtimeMs}`);
  const dir = options.cwd;
  if (existsSync(kept)) {
    cpSync(kept, dir, { recursive: true });
    if (!user) return;
    for (const path of readdirSync(dir, { recursive: true })) chownSync(join(dir, String(path)), user.uid, user.gid);
    return;
  }
  await promisify(execFile)(initdb, ["-D", dir, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"], options);
  const copy = `${kept}-${randomUUID()}`;
  cpSync(dir, copy, { recursive: true });
  try {
    renameSync(copy, kept);
  } catch {
    // Another worker was first.
    rmSync(copy, { recursive: true });
  }
}

/** `files` go into the data folder, such as `pg_hba.conf` or `server.crt`. */
export async function startPostgres(files: Record<string, string> = {}): Promise<Postgres> {
  if (!postgresBin) throw new Error("PostgreSQL is not installed. Install it, or set TEST_POSTGRES_BIN.");
  const dir = mkdtempSync(join(tmpdir(), "a2a-postgres-"));
  if (user) chownSync(dir, user.uid, user.gid);
  const options = { cwd: dir, env: { LC_ALL: "C" }, ...user };
  await initialise(join(postgresBin, "initdb"), options);
  writeFiles(dir, files);
  const port = await sparePort();
  const base = `postgres://postgres@127.0.0.1:${port}`;
  const service = await serve(`${base}/postgres`, {
    command: join(postgresBin, "postgres"),
    args: ["-D", dir, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-N", "200"],
    options,
    ready: /ready to accept connections/,
    crashSignal: "SIGQUIT",
  });
  return {
    ...service,
    async database() {
      const name = `test_${randomUUID().slice(0, 8)}`;
      await sql(service.url, `CREATE DATABASE ${name}`);
      return `${base}/${name}`;
    },
  };
}

/** PgBouncer in transaction mode, in front of the database at `direct`. */
export async function startPgBouncer(direct: string, ...settings: string[]): Promise<Service> {
  const dir = mkdtempSync(join(tmpdir(), "a2a-pgbouncer-"));
  if (user) chownSync(dir, user.uid, user.gid);
  const url = new URL(direct);
  const databases = ["[databases]", `* = host=127.0.0.1 port=${url.port} user=${url.username}`];
  url.port = String(await sparePort());
  const listening = ["listen_addr = 127.0.0.1", `listen_port = ${url.port}`, "unix_socket_dir ="];
  const own = ["[pgbouncer]", ...listening, "auth_type = any", "pool_mode = transaction", ...settings];
  writeFiles(dir, { "pgbouncer.ini": [...databases, ...own, ""].join("\n") });
  return serve(url.href, {
    command: pgbouncer ?? "pgbouncer",
    args: ["pgbouncer.ini"],
    options: { cwd: dir, ...user },
    ready: /process up/,
    crashSignal: "SIGKILL",
  });
}

export async function startRedis(...settings: string[]): Promise<Service> {
  const port = await sparePort();
  return serve(`redis://127.0.0.1:${port}`, {
    command: "redis-server",
    args: ["--bind", "127.0.0.1", "--port", String(port), "--save", "", ...settings],
    options: { cwd: mkdtempSync(join(tmpdir(), "a2a-redis-")) },
    ready: /Ready to accept connections/,
    crashSignal: "SIGKILL",
  });
}
