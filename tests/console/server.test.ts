import { existsSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { rpc, userMessage } from "../support/teams.ts";
import { CLIENTS, PAIR, up } from "./console.ts";

const FIRST = { authorization: "Bearer first-token" };
const SECOND = { authorization: "Bearer second-token" };

function statusWithHost(url: string, host: string): Promise<number | undefined> {
  return new Promise((resolve) => get(url, { headers: { host } }, (response) => resolve(response.resume().statusCode)));
}

test("without clients, the console answers this machine and no other site's page", async () => {
  const { url, port } = await up();
  const send = (origin: string) => rpc(`${url}/a2a`, "SendMessage", { message: userMessage("hi") }, { origin });
  expect((await send("http://other.example")).status).toBe(403);
  expect((await send(url)).result.task.status.state).toBe("TASK_STATE_COMPLETED");
  expect(await statusWithHost(`${url}/api/outline`, `other.example:${port}`)).toBe(403);
  expect(await statusWithHost(`${url}/api/outline`, `localhost:${port}`)).toBe(200);
  expect(await statusWithHost(`${url}/assets/..%2F..%2Fcli.js`, `localhost:${port}`)).toBe(404);
});

test("with clients, each route needs a token, an upload an admin, and a cited page its run's owner", async () => {
  const pdf = readFileSync(new URL("../../examples/office/docs/handbook.pdf", import.meta.url));
  const sources = ["handbook.pdf", "../outside.pdf", "notes.md", ".old/a.pdf"].map((file) => ({ file, page: 1 }));
  const agents = { shelf: { role: "docs", folder: "./docs" }, worker: PAIR.worker };
  const lead = `export default async (task) => ({ ...(await task.call("shelf", "leave")), sources: ${JSON.stringify(sources)} });`;
  const files = {
    "docs/handbook.pdf": pdf,
    "outside.pdf": pdf,
    "docs/notes.md": "Notes",
    "lead.js": lead,
    "docs/.old/a.pdf": pdf,
  };
  const { url, dir, port } = await up(
    { lead: { run: "./lead.js", calls: ["shelf"] }, ...agents },
    { settings: CLIENTS, files },
  );
  const api = (path: string, headers = {}, init = {}) => fetch(`${url}/api/${path}`, { headers, ...init });

  expect((await rpc(`${url}/a2a`, "ListTasks", {})).status).toBe(401);
  for (const path of ["outline", "status", "agents/shelf/card"]) {
    expect((await api(path)).status).toBe(401);
    const told = await api(path, SECOND);
    expect(told.status).toBe(200);
    expect(await told.text()).not.toMatch(new RegExp(`first-token|:${port + 2}\\b`));
  }

  for (const path of ["outline", "news", "memory", "usage"]) {
    expect((await api(path, SECOND)).headers.get("cache-control"), path).toBe("no-store");
  }

  const upload = (agent: string, name: string, headers: object) =>
    api(`agents/${agent}/documents?${new URLSearchParams({ name })}`, headers, { method: "PUT", body: "Parking" });
  expect((await upload("shelf", "a.md", SECOND)).status).toBe(403);
  expect((await upload("worker", "a.md", FIRST)).status).toBe(400);
  await upload("shelf", "../b.md", FIRST);
  expect([existsSync(join(dir, "docs/a.md")), existsSync(join(dir, "b.md"))]).toEqual([false, false]);

  const { task } = (await rpc(`${url}/a2a`, "SendMessage", { message: userMessage("hi") }, FIRST)).result;
  const cited = (index: number, headers: object) => api(`runs/${task.id}/sources/${index}`, headers);
  expect(Buffer.from(await (await cited(0, FIRST)).arrayBuffer()).equals(pdf)).toBe(true);
  expect((await cited(0, SECOND)).status).toBe(404);
  for (const index of [1, 2, 3]) expect((await cited(index, FIRST)).status).toBe(204);
});

test("the first load, font included, is under 250 kB", () => {
  const packed = (path: string) => readFileSync(new URL(`../../dist/console/${path}.gz`, import.meta.url));
  const named = (path: string, pattern: RegExp) => String(gunzipSync(packed(path))).match(pattern) ?? [];
  const linked = named("index.html", /assets\/[\w.-]+/g);
  const fonts = linked.filter((path) => path.endsWith(".css")).flatMap((path) => named(path, /[\w-]+\.woff2/g));
  expect(fonts).toHaveLength(1);
  const all = ["index.html", ...linked, ...fonts.map((font) => `assets/${font}`)];
  expect(all.reduce((sum, path) => sum + packed(path).length, 0)).toBeLessThan(250_000);
});

test("the console counts, previews and takes only what `readers` allows, and tells only an admin of unreadable files", async () => {
  const pdf = readFileSync(new URL("../../examples/office/docs/handbook.pdf", import.meta.url));
  const lead = `export default async (task) => ({ ...(await task.call("shelf", "leave")), sources: [{ file: "hr/pay.pdf", page: 1 }] });`;
  const files = {
    "docs/hr/pay.pdf": pdf,
    "docs/hr/empty.txt": "",
    "docs/empty.txt": "",
    "docs/a.md": "Notes",
    "lead.js": lead,
  };
  const clients = { ...CLIENTS.clients, second: { token: "second-token", groups: ["hr"] } };
  const shelf = { role: "docs", folder: "./docs", readers: { "hr/**": ["hr"], "salaries*": ["hr"] } };
  const { url } = await up({ lead: { run: "./lead.js", calls: ["shelf"] }, shelf }, { settings: { clients }, files });
  const api = (path: string, headers: Record<string, string>, init = {}) =>
    fetch(`${url}/api/${path}`, { headers, ...init });

  const status = async (headers: Record<string, string>) => (await api("status", headers)).text();
  await expect.poll(() => status(FIRST)).toMatch(/"files":1,.*"empty\.txt cannot be read/);
  await expect.poll(() => status(SECOND)).toMatch(/"files":2,.*"warnings":\[\]/);
  expect(await status(FIRST)).not.toContain("hr/");
  expect((await api("agents/shelf/documents?name=salaries.md", FIRST, { method: "PUT", body: "x" })).status).toBe(403);
  for (const [headers, status] of [
    [FIRST, 204],
    [SECOND, 200],
  ] as const) {
    const { task } = (await rpc(`${url}/a2a`, "SendMessage", { message: userMessage("hi") }, headers)).result;
    expect((await api(`runs/${task.id}/sources/0`, headers)).status).toBe(status);
  }
});
