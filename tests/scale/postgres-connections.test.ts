/** How Postgres is reached: with each `sslmode`, held against psql, and through a pooler. */

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { Agent } from "../../src/index.ts";
import { openStore } from "../../src/store/open.ts";
import { certificate } from "../support/certificates.ts";
import { installed, type Postgres, postgresBin, sql, startPgBouncer, startPostgres } from "../support/services.ts";
import { folder, rpc, team } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { noPostgres, submit, uniqueName } from "./backends.ts";

const echo: Agent = async (task) => task.input.text;

describe.skipIf(noPostgres || missing("openssl"))("an address", () => {
  let dir: string;
  const servers = {} as Record<"plain" | "self-signed" | "signed", Postgres>;
  const HBA = `
    host postgres all all trust
    hostssl only_tls all all trust
    hostnossl only_plain all all trust
    hostssl by_certificate all all cert`;

  beforeAll(async () => {
    dir = mkdtempSync(join(tmpdir(), "a2a-certificates-"));
    const authority = certificate(dir, "ca");
    certificate(dir, "client", { by: "ca", cn: "postgres" });
    const withTls = async ({ cert, key }: typeof authority) => {
      const server = await startPostgres({
        "server.crt": cert,
        "server.key": key,
        "root.crt": authority.cert,
        "postgresql.auto.conf": "ssl = on\nssl_ca_file = 'root.crt'\n",
        "pg_hba.conf": HBA,
      });
      for (const name of ["only_tls", "only_plain", "by_certificate"]) await sql(server.url, `CREATE DATABASE ${name}`);
      return server;
    };
    [servers.plain, servers["self-signed"], servers.signed] = await Promise.all([
      startPostgres(),
      withTls(certificate(dir, "self")),
      // For localhost, and not for 127.0.0.1.
      withTls(certificate(dir, "server", { by: "ca", address: "127.0.0.2" })),
    ]);
  });
  afterAll(async () => {
    await Promise.all(Object.values(servers).map((server) => server.close()));
    rmSync(dir, { recursive: true });
  });

  const addressOf = (server: keyof typeof servers, rest: string) =>
    `postgres://postgres@${rest.replace("/", `:${new URL(servers[server].url).port}/`).replaceAll("DIR", dir)}`;

  test.for<[keyof typeof servers, string, "encrypted" | "plain" | RegExp]>([
    ["self-signed", "127.0.0.1/postgres?sslmode=require", "encrypted"],
    ["self-signed", "127.0.0.1/postgres?ssl=true", "encrypted"],
    ["self-signed", "127.0.0.1/postgres", "encrypted"],
    ["self-signed", "127.0.0.1/postgres?sslmode=allow", "plain"],
    ["self-signed", "127.0.0.1/postgres?sslmode=disable", "plain"],
    ["self-signed", "127.0.0.1/only_tls?sslmode=allow", "encrypted"],
    ["self-signed", "127.0.0.1/only_plain?sslmode=prefer", "plain"],
    ["self-signed", "127.0.0.1/only_tls?sslmode=disable", /sslmode=require/],
    ["self-signed", "127.0.0.1/postgres?sslmode=verify-ca&sslrootcert=DIR/self.pem", "encrypted"],
    ["self-signed", "127.0.0.1/postgres?sslmode=verify-full", /certificate is not accepted.*sslrootcert/],
    ["self-signed", "127.0.0.1/postgres?sslrootcert=system", /certificate is not accepted/],
    ["self-signed", "127.0.0.1/postgres?sslmode=require&sslrootcert=DIR/ca.pem", /certificate is not accepted/],
    ["signed", "127.0.0.1/postgres?sslmode=verify-ca&sslrootcert=DIR/ca.pem", "encrypted"],
    ["signed", "localhost/postgres?sslmode=verify-full&sslrootcert=DIR/ca.pem", "encrypted"],
    ["signed", "127.0.0.1/postgres?sslmode=verify-full&sslrootcert=DIR/ca.pem", /host name that the certificate has/],
    ["signed", "127.0.0.1/postgres?sslmode=verify-ca&sslrootcert=DIR/self.pem", /certificate is not accepted/],
    ["signed", "127.0.0.1/postgres?sslmode=verify-ca", /no authority.*sslrootcert/],
    ["signed", "127.0.0.1/postgres?sslmode=verify-ca&sslrootcert=DIR/none.pem", /sslrootcert, which cannot be read/],
    ["signed", "127.0.0.1/by_certificate?sslcert=DIR/client.pem&sslkey=DIR/client.key", "encrypted"],
    ["signed", "127.0.0.1/by_certificate?sslmode=require", /sslcert, sslkey/],
    ["plain", "127.0.0.1/postgres?sslmode=prefer", "plain"],
    ["plain", "127.0.0.1/postgres?sslmode=require", /Turn on `ssl`/],
    ["plain", "127.0.0.1/absent?sslmode=prefer", /"absent" does not exist/],
    ["plain", "127.0.0.1/postgres?sslmode=required", /Use one of disable, allow/],
  ])("on a %s server, %s is as in psql: %s", async ([server, rest, expected]) => {
    const [name, store] = [uniqueName(), addressOf(server, rest)];
    const ownSsl = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
    const psql = spawnSync(join(postgresBin!, "psql"), ["-XAtc", ownSsl, store], { encoding: "utf8", env: {} });
    const starting = team({ echo }, { name, store });
    if (expected instanceof RegExp) {
      const { message, hint } = await starting.catch((error) => error);
      expect(`${message} ${hint}`).toMatch(expected);
      // Before version 16, psql takes `system` for the name of a file.
      const version = spawnSync(join(postgresBin!, "psql"), ["--version"], { encoding: "utf8" }).stdout;
      if (!rest.endsWith("=system") || Number(/\d+/.exec(version)) >= 16) expect(psql.status).toBe(2);
      return;
    }
    expect((await (await starting).ask("hello")).text).toBe("hello");
    const theirs = "SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = $1";
    expect(await sql(servers[server].url, theirs, [`a2a:${name}:echo`])).toEqual([{ ssl: expected === "encrypted" }]);
    expect(psql.stdout.trim()).toBe(expected === "encrypted" ? "t" : "f");
  });

  test("means the same to the documents index and the queue", async () => {
    const store = addressOf("self-signed", "127.0.0.1/only_tls?sslmode=require");
    const files = { "docs/leave.md": "Annual leave is 18 days." };
    const running = await team(
      { docs: { role: "docs", folder: "docs" } },
      { name: uniqueName(), store, queue: store },
      { files },
    );
    expect((await running.ask("How many days of annual leave?")).text).toContain("18 days");
    await expect(team({ echo }, { queue: store.replace("require", "verify-full") })).rejects.toMatchObject({
      code: "queue_unavailable",
      hint: expect.stringContaining("sslrootcert"),
    });
  });
});

describe.skipIf(noPostgres || missing("pgbouncer", installed.pgbouncer))("behind PgBouncer", () => {
  let postgres: Postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.close());

  test.for(["", "ignore_startup_parameters = options"])("a queue is refused at the start (%s)", async (setting) => {
    const pooler = await startPgBouncer(postgres.url, setting);
    onTestFinished(() => pooler.close());
    await expect(team({ echo }, { queue: pooler.url })).rejects.toMatchObject({
      code: "queue_unavailable",
      hint: expect.stringContaining("not a pooler's"),
    });
  });

  test("a replica polls for the others' writes, and leaves no LISTEN on the pooler's connections", async () => {
    const pooler = await startPgBouncer(postgres.url, "log_connections = 0", "default_pool_size = 1");
    onTestFinished(() => pooler.close());
    const name = uniqueName();
    const replica = await openStore({ team: name, name: "echo", stateDir: folder(), store: pooler.url });
    onTestFinished(() => replica.close());
    let polls = 0;
    replica.onForeignWrite(() => void polls++);
    const { url } = await team({ echo }, { name, store: pooler.url });
    const id = await submit(url(), "hello");
    await expect.poll(async () => (await rpc(url(), "GetTask", { id })).result.status.state).toMatch(/COMPLETED/);
    polls = 0;
    await expect.poll(() => polls).toBeGreaterThan(2);
    // The pool has one server connection, so this is the one that every LISTEN would have reached.
    expect(await sql(pooler.url, "SELECT pg_listening_channels()")).toEqual([]);
    expect(pooler.log()).not.toMatch(/WARNING|ERROR/);
  });
});
