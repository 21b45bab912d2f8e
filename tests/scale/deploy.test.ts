import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse as parseEnv } from "dotenv";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { audienceOf, tokenSigner } from "../../src/access/agent-token.ts";
import { openStore } from "../../src/store/open.ts";
import { cli, running } from "../support/cli.ts";
import { installed, postgresBin, sql, startPostgres, startRedis } from "../support/services.ts";
import { folder, freePorts, rpc } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { noPostgres, noRedis } from "./backends.ts";

interface Service {
  command: string[];
  environment: Record<string, string>;
  volumes: string[];
  ports?: string[];
}

const filesIn = (dir: string) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));

/** A copy of the deployment after its setup, with free loopback ports for the containers' own. */
function prepared(port: number) {
  const root = folder();
  cpSync("deploy", join(root, "deploy"), { recursive: true, filter: (path) => !/slices|\.a2a-team/.test(path) });
  for (const name of ["dist", "node_modules"]) symlinkSync(resolve(name), join(root, name));
  for (const name of ["compose.yaml", "deploy/team.yaml"]) {
    const moved = readFileSync(name, "utf8").replace(/\b740(\d)\b/g, (_, offset) => String(port + Number(offset)));
    writeFileSync(
      join(root, name),
      moved.replace("http://handbook:", "http://127.0.0.1:").replaceAll("0.0.0.0", "127.0.0.1"),
    );
  }
  const setUp = () => {
    execFileSync(process.execPath, ["deploy/setup.mjs"], { cwd: root });
    return [readFileSync(join(root, ".env"), "utf8"), ...filesIn(join(root, "deploy/slices"))];
  };
  expect(setUp(), "a second setup keeps every password and key").toEqual(setUp());
  const variables = parseEnv(readFileSync(join(root, ".env")));
  const compose = readFileSync(join(root, "compose.yaml"), "utf8").replace(
    /\$\{(\w+)[^}]*\}/g,
    (_, name) => variables[name] ?? "",
  );
  return { root, variables, services: parse(compose, { merge: true }).services };
}

test.skipIf(noPostgres || noRedis || missing("pgvector", installed.pgvector))(
  "Compose's services answer together, and each agent has only its own rights",
  { timeout: 180_000 },
  async () => {
    const port = await freePorts();
    const { root, variables, services } = prepared(port);
    const postgres = await startPostgres({
      "pg_hba.conf": "host all postgres all trust\nhost all all all scram-sha-256",
    });
    onTestFinished(() => postgres.close());
    // Tables that the superuser has made pass to their agent.
    await (await openStore({ team: "office", name: "lead", stateDir: root, store: postgres.url })).close();
    execFileSync(join(postgresBin!, "psql"), ["-Xqf", "deploy/roles.sql", postgres.url], {
      env: services.postgres.environment,
    });
    const [, ...redisSettings] = services.redis.command.split(" ").map((word: string) => word.replaceAll('"', ""));
    const redis = await startRedis(...redisSettings);
    onTestFinished(() => redis.close());

    /** A folder with what the container has mounted, and its variables. */
    const contain = ({ volumes, environment }: Service) => {
      const top = folder();
      for (const [from = "", to = ""] of volumes.map((volume) => volume.split(":"))) {
        cpSync(from.startsWith("./deploy") ? join(root, from) : from, join(top, to), { recursive: true });
      }
      const text = JSON.stringify(environment)
        .replace("@postgres", `@${new URL(postgres.url).host}`)
        .replace("@redis", `@${new URL(redis.url).host}`);
      return { dir: join(top, "app/team"), env: JSON.parse(text) as Record<string, string> };
    };
    const agents = Object.entries<Service>(services).filter(([, service]) => "build" in service);
    const containers = Object.fromEntries(agents.map(([name, service]) => [name, contain(service)]));
    const started = await Promise.all(
      agents.map(([name, { command }]) => running(containers[name]!.dir, command, containers[name]!.env)),
    );
    onTestFinished(async () => {
      // `up` takes its agent's process along only when it is asked to stop.
      await Promise.all(started.map(({ child, finished }) => child.kill("SIGTERM") && finished));
    });
    const { lead, handbook } = containers as Record<"lead" | "handbook", ReturnType<typeof contain>>;

    const { json } = await cli(lead.dir, ["ask", "--json", "How many days of annual leave do I get?"], lead.env);
    expect(json.sources[0]).toMatchObject({ file: "handbook.pdf", page: 2 });
    expect(services.lead.ports).toEqual([port, port + 1].map((own) => `127.0.0.1:${own}:${own}`));
    const admin = { authorization: `Bearer ${variables.CLIENT_TOKEN}` };
    const statuses = await (await fetch(`http://127.0.0.1:${port}/api/status`, { headers: admin })).json();
    expect(statuses).toContainEqual(expect.objectContaining({ name: "lead", health: "up" }));
    expect(started.map(({ output }) => output.stderr).join("")).not.toMatch(/NOPERM|permission denied|queue failed/);

    for (const [own, other] of [
      ["lead", "handbook"],
      ["handbook", "lead"],
    ] as const) {
      const { DATABASE_URL = "", REDIS_URL = "" } = containers[own]!.env;
      expect(await sql(DATABASE_URL, `SELECT FROM "a2a:office:${own}".tasks`)).toHaveLength(1);
      await expect(sql(DATABASE_URL, `SELECT FROM "a2a:office:${other}".tasks`)).rejects.toThrow("permission denied");
      await expect(sql(DATABASE_URL, `SET ROLE ${other}`)).rejects.toThrow("permission denied");
      const queue = new Redis(REDIS_URL);
      onTestFinished(() => queue.disconnect());
      expect(await queue.del(`a2a:{office.${own}}:probe`)).toBe(0);
      await expect(queue.exists(`a2a:{office.${other}}:meta`)).rejects.toThrow("NOPERM");
      await expect(queue.flushall()).rejects.toThrow("NOPERM");
    }
    expect((await cli(lead.dir, ["usage", "--json"], lead.env)).json).toMatchObject([{ runs: 1 }]);
    await expect(sql(handbook.env.DATABASE_URL!, 'SELECT FROM "a2a:office:@spending".calls')).rejects.toThrow(
      "permission denied",
    );
    await expect(sql(lead.env.DATABASE_URL!, 'SELECT FROM "a2a:office:handbook:documents".passages')).rejects.toThrow(
      "permission denied",
    );
    for (const [name, { dir, env }] of Object.entries(containers)) {
      const held = JSON.stringify([env, filesIn(dir)]);
      const known = Object.keys(variables).filter((key) => key !== "AGENT_USER" && held.includes(variables[key]!));
      expect(known.sort(), name).toEqual(
        name.startsWith("lead") ? ["CLIENT_TOKEN", "LEAD_PASSWORD"] : ["HANDBOOK_PASSWORD"],
      );
    }

    /** What handbook says to a token in lead's name, signed with each private key that a container has. */
    const asLead = (dir: string) =>
      Promise.all(
        filesIn(dir)
          .filter((text) => text.startsWith("-----BEGIN PRIVATE KEY"))
          .map(async (key) => {
            const token = await tokenSigner("lead", key, audienceOf("office", "handbook"))("admin");
            return (await rpc(`http://127.0.0.1:${port + 2}`, "ListTasks", {}, { authorization: `Bearer ${token}` }))
              .status;
          }),
      );
    expect(await asLead(lead.dir)).toContain(200);
    expect(new Set(await asLead(handbook.dir))).toEqual(new Set([401]));
  },
);

test("the image installs the versions of the drivers that the package asks for", () => {
  const { peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const installed = [...readFileSync("Dockerfile", "utf8").matchAll(/ (pg|bullmq|ioredis)@([\d.]+)/g)];
  expect(installed).toHaveLength(3);
  for (const [, name, version] of installed) expect(peerDependencies[name!]).toMatch(new RegExp(`^\\^?${version}\\b`));
});
