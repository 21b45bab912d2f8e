import fc from "fast-check";
import { expect, test } from "vitest";
import { writeSendParams } from "../../src/a2a/legacy/params.ts";
import { rpc, team } from "../support/teams.ts";
import { overWire, part, SEED } from "./arbitraries.ts";
import { call } from "./wire.ts";

type Form = { path: string; version?: string; body: any };

/** One valid request, in each form that the server takes. */
const forms = fc
  .tuple(fc.array(part, { minLength: 1, maxLength: 2 }), fc.uuid(), fc.nat(7))
  .map(([parts, messageId, index]): Form => {
    const params = { message: { messageId, role: "ROLE_USER" as const, parts } };
    return overWire(
      [
        { path: "/", version: "1.0", body: call("SendMessage", params) },
        { path: "/", version: "1.0", body: call("SendStreamingMessage", params) },
        { path: "/", body: call("SendMessage", { message: { messageId, role: "user", content: parts } }) },
        { path: "/", body: call("message/send", writeSendParams(params, "0.3")) },
        { path: "/", body: call("tasks/send", writeSendParams(params, "0.1")) },
        { path: "/", body: call("tasks/sendSubscribe", writeSendParams(params, "0.1")) },
        { path: "/rest/message:send", version: "1.0", body: params },
        { path: "/rest/v1/message:send", body: writeSendParams(params, "0.3-rest") },
      ][index],
    );
  });

/** The places of the fields without which a request means nothing. */
function essentials(body: any): (string | number)[][] {
  const params = body.params ? ["params"] : [];
  const { message, id } = body.params ?? body;
  const parts = [...params, "message", message.parts ? "parts" : "content"];
  const first = (message.parts ?? message.content)[0];
  const field = ["text", "raw", "url", "file"].find((name) => name in first);
  return [
    ...(body.params ? [["jsonrpc"], ["method"], params] : []),
    id ? [...params, "id"] : [...params, "message", "messageId"],
    [...params, "message"],
    [...params, "message", "role"],
    parts,
    [...parts, 0],
    ...(field ? [[...parts, 0, field]] : []),
  ];
}

/** Nothing here is right for any essential field. Undefined takes the field away. */
const wrong = fc.constantFrom<unknown>(undefined, null, 7, -1.5, true, false, [], {}, [[]], [null], { a: { b: 1 } }, [
  { kind: "movie" },
]);

async function send(url: string, { path, version }: Omit<Form, "body">, text: string) {
  const headers = { "content-type": "application/json", ...(version && { "a2a-version": version }) };
  const response = await fetch(`${url}${path}`, { method: "POST", headers, body: text });
  const answer = await response.text();
  const error = response.headers.get("content-type")?.includes("json") && JSON.parse(answer);
  return { status: response.status, code: error.error?.code ?? error.code, answer };
}

async function start() {
  const url = (await team({ agent: async () => "Done" })).url();
  return { url, count: async () => (await rpc(url, "ListTasks", { pageSize: 1 })).result.totalSize };
}

test("every form is accepted while it is whole", async () => {
  const { url, count } = await start();
  const whole = fc.sample(forms, { seed: SEED, numRuns: 60 });
  for (const form of whole) expect((await send(url, form, JSON.stringify(form.body))).answer).toContain("Done");
  expect(await count()).toBe(whole.length);
});

test("a request with an essential field mangled, or cut short, is refused and starts no task", async () => {
  const { url, count } = await start();
  await fc.assert(
    fc.asyncProperty(forms, fc.nat(), wrong, fc.nat(9), async (form, choice, value, cut) => {
      const body = structuredClone(form.body);
      const whole = JSON.stringify(body);
      const paths = essentials(body);
      const path = paths[choice % paths.length]!;
      path.slice(0, -1).reduce((object, step) => object[step], body)[path.at(-1)!] = value;
      const { code } = await send(url, form, cut === 0 ? whole.slice(0, choice % whole.length) : JSON.stringify(body));
      expect([-32700, -32600, -32602, 400]).toContain(code);
    }),
    { seed: SEED, numRuns: 500 },
  );
  expect(await count()).toBe(0);
});

test("no parameters make any other operation fail from within", async () => {
  const { url, count } = await start();
  const methods =
    `GetTask ListTasks CancelTask SubscribeToTask CreateTaskPushNotificationConfig GetTaskPushNotificationConfig
    ListTaskPushNotificationConfigs DeleteTaskPushNotificationConfig tasks/get tasks/cancel tasks/resubscribe
    tasks/pushNotification/set tasks/pushNotification/get tasks/pushNotificationConfig/set tasks/pushNotificationConfig/get
    tasks/pushNotificationConfig/list tasks/pushNotificationConfig/delete constructor __proto__`.split(/\s+/);
  const names =
    "id taskId task_id pageToken pageSize status contextId historyLength statusTimestampAfter pushNotificationConfig config".split(
      " ",
    );
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom("\0", "\ud800", "%", "99999999999999999999_a", { toString: 1 }),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...methods),
      fc.dictionary(fc.constantFrom(...names), value, { maxKeys: 3 }),
      async (method, params) => {
        const { status, code } = await send(url, { path: "/" }, JSON.stringify(call(method, params)));
        expect([status, code === -32603]).toEqual([200, false]);
      },
    ),
    { seed: SEED, numRuns: 300, examples: [["tasks/pushNotification/get", { id: { toString: 1 } }]] },
  );
  expect(await count()).toBe(0);
});
