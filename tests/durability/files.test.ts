import { createHash, randomBytes } from "node:crypto";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Agent } from "../../src/index.ts";
import { Database } from "../../src/store/sqlite/database.ts";
import { MIGRATIONS } from "../../src/store/sqlite/migrations.ts";
import { noPostgres, servers } from "../scale/backends.ts";
import { sql } from "../support/services.ts";
import { folder, rpc, team, userMessage } from "../support/teams.ts";

const running = servers();
const digestOf = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");
const fileOf = (bytes: Uint8Array, name = "계약.bin") => ({ name, mediaType: "application/octet-stream", bytes });
const partOf = (bytes: Buffer) => ({
  raw: bytes.toString("base64"),
  filename: "a.bin",
  mediaType: "application/octet-stream",
});

for (const kind of ["SQLite", "Postgres"]) {
  describe.skipIf(kind === "Postgres" && noPostgres)(`files on ${kind}`, () => {
    /** Starts teams on one store, and tells how many bytes of files and of events the agent `solo` has there. */
    async function stored() {
      const [stateDir, store] = [folder(), kind === "Postgres" ? await running.postgres.database() : undefined];
      async function total(column: string, table: string): Promise<number> {
        const query = `SELECT coalesce(sum(length(${column})), 0) AS total FROM ${store ? '"a2a:test:solo".' : ""}${table}`;
        if (store) return Number((await sql(store, query))[0].total);
        const db = new Database(join(stateDir, "agents/solo/tasks.db"), MIGRATIONS);
        const found = db.get<{ total: number }>(query)!.total;
        db.close();
        return found;
      }
      const start = (members: Parameters<typeof team>[0], settings = {}) =>
        team(members, { store, ...settings }, { stateDir });
      return { start, total, fileBytes: () => total("bytes", "file_pieces") };
    }

    test("a file is stored once and not in the log, wherever it travels", async () => {
      const { start, total, fileBytes } = await stored();
      const bytes = randomBytes(2_000_001);
      const solo: Agent = async (task) => {
        task.artifact("copy", { text: "", files: task.input.files });
        const echoed = await task.call("echo", task.input);
        return { text: digestOf(echoed.files![0]!.bytes!), files: echoed.files };
      };
      const echo: Agent = async (task) => task.ask("And the file again?");
      const { ask, files } = await start({ solo: { code: solo, calls: ["echo"] }, echo });
      const content = { text: "here", files: [fileOf(bytes)] };
      const result = await ask(content, { continue: (await ask(content)).run });
      expect(result).toMatchObject({ text: digestOf(bytes), files: Array(2).fill({ size: bytes.length }) });
      expect((await files(result.run)).map((file) => digestOf(file.bytes!))).toEqual(Array(2).fill(digestOf(bytes)));
      expect(await fileBytes()).toBe(bytes.length);
      expect(await total("events", "commits")).toBeLessThan(20_000);
    });

    test("an earlier turn's file is read when asked for, and can be passed on unread", async () => {
      const solo: Agent = async (task) => {
        const files = task.history[0]?.input.files;
        if (!files) return "noted";
        const renamed = files.map((file) => ({ ...file, name: `old/${file.name}` }));
        const seen = await task.call("peer", { text: "", files: renamed });
        return { text: `${files[0]!.bytes} ${digestOf(await files[0]!.read())} ${seen.text}`, files: renamed };
      };
      const peer: Agent = async ({ input }) => input.files!.map((file) => digestOf(file.bytes!)).join(" ");
      const { ask } = await (await stored()).start({ solo: { code: solo, calls: ["peer"] }, peer });
      const given = [randomBytes(300_000), Buffer.alloc(0), Buffer.from("x")];
      const { run } = await ask({ text: "keep", files: given.map((bytes, index) => fileOf(bytes, `${index}.bin`)) });
      expect(await ask("again", { continue: run })).toMatchObject({
        text: `undefined ${[given[0]!, ...given].map(digestOf).join(" ")}`,
        files: given.map(({ length }, index) => ({ name: `old/${index}.bin`, size: length })),
      });
    });

    test("clients get the parts that they sent, whole, in a reply, a list, a stream and an old version", async () => {
      const { url } = await (await stored()).start({ solo: async (task) => task.input });
      const part = partOf(randomBytes(1_500_000));
      const message = () => userMessage("", { parts: [part, { data: { raw: part.raw } }] });
      const { task } = (await rpc(url(), "SendMessage", { message: message() })).result;
      const [listed] = (await rpc(url(), "ListTasks", { includeArtifacts: true })).result.tasks;
      for (const { history, artifacts } of [task, listed]) {
        expect([history[0].parts[0], artifacts[0].parts[1]].map((got) => got.raw === part.raw)).toEqual([true, true]);
        expect(history[0].parts[1].data.raw === part.raw).toBe(true);
      }
      const old = await rpc(url(), "tasks/get", { id: task.id }, { "a2a-version": "0.3" });
      expect(old.result.history[0].parts[0].file.bytes === part.raw).toBe(true);
      const stream = await fetch(`${url()}/rest/message:stream`, {
        method: "POST",
        body: JSON.stringify({ message: message() }),
      });
      const events = (await stream.text())
        .trim()
        .split("\n\n")
        .map((event) => JSON.parse(event.slice("data: ".length)));
      expect(events.find((event) => event.artifactUpdate).artifactUpdate.artifact.parts[1].raw === part.raw).toBe(true);
    });

    test("knowing a digest opens nothing", async () => {
      const clients = { alice: { token: "alice-token" }, bob: { token: "bob-token" } };
      const solo: Agent = async ({ input }) => ({ text: "", ...(input.data as object) });
      const { ask, url } = await (await stored()).start({ solo }, { clients });
      const bytes = Buffer.from("the salaries");
      await ask({ text: "mine", files: [fileOf(bytes)] }, { as: "alice" });
      const raw = { digest: digestOf(bytes), size: bytes.length };
      const tries = [
        { raw },
        { data: { data: { raw }, files: [] } },
        { data: { files: [{ name: "x", raw, read: raw, ...raw }] } },
      ];
      const answers = [];
      for (const part of tries) {
        answers.push(
          await rpc(
            url(),
            "SendMessage",
            { message: userMessage("", { parts: [part] }) },
            { authorization: "Bearer bob-token" },
          ),
        );
      }
      expect(answers.map(({ error, result }) => error?.code ?? result.task.status.state)).toEqual([
        -32602,
        "TASK_STATE_COMPLETED",
        "TASK_STATE_FAILED",
      ]);
      expect(JSON.stringify(answers)).not.toContain(bytes.toString("base64"));
    });

    test("keep removes a file with the last run that has it", async () => {
      const { start, fileBytes } = await stored();
      const [shared, own] = [randomBytes(1000), randomBytes(70)];
      const members = { solo: async () => "ok" };
      const first = await start(members);
      await first.ask({ text: "old", files: [fileOf(shared), fileOf(own, "own")] });
      const { run } = await first.ask({ text: "new", files: [fileOf(shared)] });
      await first.stop();
      const { url } = await start(members, { keep: { count: 1 } });
      await expect.poll(fileBytes).toBe(1000);
      expect((await rpc(url(), "GetTask", { id: run })).result.history[0].parts[1].raw).toBe(shared.toString("base64"));
    });
  });
}
