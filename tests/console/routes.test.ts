import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { type ConsoleServices, createConsole } from "../../src/server/console/app.ts";
import { modelServer } from "../support/model-server.ts";
import { rpc, userMessage } from "../support/teams.ts";
import { CLERK, start, up } from "./console.ts";

const OPEN = /^\/(health|assets\/.*|api\/visitor|api\/sign-in\/.*|\.well-known\/.*|.*\/:nonce)?$/;
const SECRETS = /my-request|my-memory|my-refund|salaries|Ninety|%PDF/;

const clients = {
  owner: { token: "owner-token", groups: ["hr"] },
  finance: { token: "finance-token", groups: ["finance"] },
  admin: { token: "admin-token", admin: true, groups: ["staff"] },
  other: { token: "other-token", groups: ["staff"] },
};

/** Read from the server itself, so that a new route is walked without anyone having to think of it. */
function routes(): { method: string; path: string }[] {
  const privateKey = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  return createConsole({ privateKey } as ConsoleServices).routes.filter(
    ({ method, path }) => method !== "ALL" && !OPEN.test(path),
  );
}

test("no route gives a stranger anything, or one person another's run, prompt, memory or forbidden file", async () => {
  const { model } = await modelServer(() => "Ninety [1].");
  const pdf = readFileSync(new URL("../../examples/office/docs/handbook.pdf", import.meta.url));
  const shelf = { role: "docs", folder: "./docs", readers: { "hr/**": ["hr"] }, model };
  const triggers = { yearly: { cron: "0 9 1 1 *", as: "owner", text: "my-request" } };
  const { url } = await up(
    { clerk: { ...CLERK, calls: ["shelf"] }, shelf },
    { settings: { clients, triggers }, files: { "docs/hr/salaries.pdf": pdf } },
  );
  const as = (name: string) => ({ authorization: `Bearer ${name}-token` });
  const get = async (path: string, name: string): Promise<any> =>
    (await fetch(`${url}/api/${path}`, { headers: as(name) })).json();
  const send = async (text: string) =>
    (await rpc(`${url}/a2a`, "SendMessage", { message: userMessage(text) }, as("owner"))).result.task;
  await send("remember my-memory");
  const run = await send("via shelf How many days of annual leave do I get? my-request");
  for (const order of [1, 2]) await start(url, "owner-token", `refund my-refund ${order}`);
  await expect.poll(async () => (await get("news", "finance")).approvals.length).toBe(2);
  const [decided, open] = (await get("news", "finance")).approvals;
  await fetch(`${url}/api/agents/clerk/approvals/${decided.id}`, {
    method: "POST",
    headers: as("finance"),
    body: '{"approved":true}',
  });
  const { timeline } = Object.values<any>(run.metadata)[0];
  const values: Record<string, string[]> = {
    run: [run.id],
    call: timeline.flatMap(({ type, id }: any) => (type === "model_started" ? id : [])),
    agent: ["clerk", "shelf"],
    id: [open.id, decided.id],
    name: ["yearly"],
    index: ["0"],
    seq: ["1"],
  };
  const filled = (path: string): string[] => {
    const [marker, name = ""] = /:(\w+)/.exec(path) ?? [];
    expect(!marker || name in values, `Give this test a value for ${marker} of ${path}.`).toBe(true);
    return marker
      ? (values[name] ?? []).flatMap((value) => filled(path.replace(marker, encodeURIComponent(value))))
      : [path];
  };
  const viewer = Buffer.from(JSON.stringify({ person: "owner", groups: ["hr", "finance"], isAdmin: true })).toString(
    "base64url",
  );
  const query = new URLSearchParams({
    viewer,
    person: "owner",
    name: "hr/salaries.pdf",
    key: "my-memory",
    replace: "yes",
  });
  const body = JSON.stringify({
    jsonrpc: "2.0",
    id: 1,
    method: "GetTask",
    params: { id: run.id },
    approved: true,
    rating: "down",
  });

  async function walk(name: string, methods = /./): Promise<{ route: string; status: number; text: string }[]> {
    const answers = [];
    for (const { method, path } of routes().filter((route) => methods.test(route.method))) {
      for (const address of filled(path)) {
        const response = await fetch(`${url}${address}?${query}`, {
          method,
          headers: as(name),
          body: method === "GET" ? null : body,
        });
        // A refusal may repeat the name that it was given.
        const text = (await response.text()).replace("hr/salaries.pdf is for groups", "");
        answers.push({ route: `${method} ${path}`, status: response.status, text });
      }
    }
    return answers;
  }
  const telling = async (name: string, methods?: RegExp): Promise<string[]> => [
    ...new Set((await walk(name, methods)).filter(({ text }) => SECRETS.test(text)).map(({ route }) => route)),
  ];

  expect((await walk("wrong")).filter(({ status }) => status !== 401)).toEqual([]);
  expect(await telling("other")).toEqual([]);
  expect(await telling("admin")).toEqual([]);
  expect(await telling("finance", /GET/)).toEqual(["GET /api/news", "GET /api/approvals/decided"]);
  // All of it is still there, and the walk does find it.
  const own = [
    "runs/:run/calls/:call",
    "runs/:run/case",
    "runs/:run/sources/:index",
    "agents/:agent/documents",
    "memory",
  ];
  expect(await telling("owner", /GET/)).toEqual(expect.arrayContaining(own.map((path) => `GET /api/${path}`)));
  expect((await get("triggers", "admin"))[0].last).toEqual({
    trigger: "yearly",
    time: expect.any(String),
    state: "completed",
  });
});
