/** What holds at every door, through each door's official client. */

import { request } from "node:http";
import { describe, expect, test } from "vitest";
import { running } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { freePorts } from "../support/teams.ts";
import { DOORS, type Door, type Said } from "./clients.ts";
import { ALICE, BOB, LEAVE, office, openOffice, states } from "./office.ts";

const PAGE = "https://app.example.com";

/** With headers that `fetch` would not send. It resolves at the response's head. */
function post(url: string, door: Door, headers: Record<string, string>, method = "POST"): Promise<any> {
  return new Promise((resolve, reject) => {
    const sent = request(url + door.path, { method, headers, agent: false }, (response) => {
      resolve({ status: response.resume().statusCode, ...response.headers });
    });
    sent.on("error", reject).end(method === "POST" ? JSON.stringify(door.body("recall")) : undefined);
  });
}

describe.each(DOORS)("$name", (door) => {
  test("keeps the team's guarantees", async () => {
    const { model, counted } = await modelServer(() => "ok");
    const settings = { origins: [PAGE], limits: { model_calls: 2 } };
    const { url, paid } = await openOffice(settings, { model });
    const ask = door.ask.bind(door, url);

    const cited = await ask(ALICE, LEAVE);
    expect(cited.shown).toMatch(/18 days[\s\S]*leave\.md/);
    expect((await ask(ALICE, "recall", cited)).shown).toMatch(
      /annual leave do I get\? > [\s\S]*18 days[\s\S]* > leave\.md/,
    );
    expect((await ask(ALICE, "recall 0")).shown).not.toContain("leave");
    const asked = await ask(ALICE, "weather");
    expect(asked.shown).toContain("Which city?");
    expect((await ask(ALICE, "부산", asked)).shown).toContain("Sunny in 부산.");
    expect(await ask(ALICE, "fail")).toMatchObject({ failed: true, shown: expect.stringContaining("desk is closed") });

    // No token, and a wrong one.
    expect(await post(url, door, {})).toMatchObject({ status: 401, "www-authenticate": "Bearer" });
    expect((await post(url, door, { authorization: "Bearer guess" })).status).toBe(401);

    // Another's conversation: Bob has all that Alice's client keeps.
    const waiting = await ask(ALICE, "refund 7");
    expect(waiting.shown).toContain("refund");
    expect((await ask(BOB, "yes", waiting)).shown).not.toContain("Refunded");
    expect((await ask(BOB, "recall", cited)).shown).not.toContain("> leave.md");
    expect((await ask(ALICE, "Write a title for this chat", waiting)).shown).toContain("Nothing was decided");
    expect(paid()).toEqual([]);
    for (const _ of ["once", "again"]) expect((await ask(ALICE, "yes", waiting)).shown).toContain("Refunded 7.");
    expect((await ask(ALICE, "no", waiting)).shown).toContain("no longer open");
    expect((await ask(ALICE, "no", await ask(ALICE, "refund 8"))).shown).toContain("Not refunded.");
    expect(paid()).toEqual(["7"]);

    // A yes that is sent again does not approve what is asked next.
    const first = await ask(ALICE, "twice");
    await ask(ALICE, "yes", first);
    const second = await ask(ALICE, "yes", first);
    expect((await ask(ALICE, "no", second)).shown).toContain("true false");

    // A forbidden file.
    expect((await ask(ALICE, "read hr/bonus.md")).shown).toContain("7300");
    const [forbidden, missing] = [await ask(BOB, "read hr/bonus.md"), await ask(BOB, "read hr/other.md")];
    const firstLine = ({ shown }: Said) => shown.trim().split("\n")[0];
    expect(forbidden.shown).not.toContain("7300");
    expect(firstLine(forbidden)).toBe(firstLine(missing)?.replace("other", "bonus"));

    // A spent budget.
    expect(await ask(ALICE, "spend 5")).toMatchObject({ failed: true, shown: expect.stringContaining("model_calls") });
    expect(counted.modelCalls).toBe(2);

    // An oversized body.
    const authorization = `Bearer ${ALICE}`;
    expect((await post(url, door, { authorization, "content-length": "64000001" })).status).toBe(413);

    // Pages of other origins.
    const preflight = { "access-control-request-method": "POST", "access-control-request-headers": "authorization" };
    const allowed = { "access-control-allow-origin": PAGE };
    expect(await post(url, door, { origin: PAGE, ...preflight }, "OPTIONS")).toMatchObject({
      ...{ status: 204, "access-control-allow-headers": "authorization", ...allowed },
    });
    expect(await post(url, door, { origin: PAGE, authorization })).toMatchObject({ status: 200, ...allowed });
    expect(await post(url, door, { origin: PAGE })).toMatchObject({ status: 401, ...allowed });
    for (const origin of [`${PAGE}.example.net`, "http://app.example.com", "null"]) {
      for (const refused of [
        post(url, door, { origin, authorization }),
        post(url, door, { origin, ...preflight }, "OPTIONS"),
      ]) {
        expect(await refused).toMatchObject({ status: 403 });
        expect(await refused).not.toHaveProperty("access-control-allow-origin");
      }
    }
  });
});

test("each door counts against a client's rate, and is shut at an agent that is not exposed", async () => {
  const rate = { count: DOORS.length, per: "1h" };
  const { url, team } = await openOffice({ clients: { alice: { token: ALICE, rate }, bob: { token: BOB } } });
  const asAlice = { authorization: `Bearer ${ALICE}` };
  for (const door of DOORS) expect((await post(url, door, asAlice)).status).toBe(200);
  for (const door of DOORS) {
    expect(await post(url, door, asAlice)).toMatchObject({ status: 429, "retry-after": expect.any(String) });
    expect((await post(team.url("handbook"), door, { authorization: `Bearer ${BOB}` })).status).toBe(403);
  }
});

test.for(["local", "anyone"])(
  "with no clients and %s let in, no door opens to a page that is not listed",
  async (anonymous) => {
    const { url } = await openOffice({ clients: undefined, anonymous, origins: [PAGE] });
    const rebound = { host: "site.example.net", origin: "http://site.example.net", "sec-fetch-site": "same-origin" };
    for (const door of DOORS) {
      const statuses = [
        {},
        { origin: PAGE },
        { origin: "https://site.example.net" },
        rebound,
        { "x-forwarded-for": "192.0.2.1" },
      ];
      const answers = await Promise.all(statuses.map((headers) => post(url, door, headers)));
      expect(
        answers.map(({ status }) => status),
        door.name,
      ).toEqual([200, 200, 403, 403, anonymous === "local" ? 401 : 200]);
    }
  },
);

test("after a kill -9 mid-answer, each door's client asks again and gets its answer, which is paid for once", async () => {
  const port = await freePorts(4);
  const { dir, paid, confirm } = office({ port });
  const url = `http://127.0.0.1:${port + 1}`;
  const askAll = () => Promise.all(DOORS.map((door, index) => door.ask(url, ALICE, `pay ${index}`)));
  const up = await running(dir, ["up", "--single-process"]);
  expect(up.output.stdout).toMatch(new RegExp(`desk +${url}/mcp +${url}/v1 +${url}/chat\\n$`));

  const approvals = await Promise.all(DOORS.map((door, index) => door.ask(url, ALICE, `refund r${index}`)));
  void askAll();
  await expect.poll(() => paid().length).toBe(DOORS.length);
  // A write that follows theirs, so that the payments' records are synced.
  await DOORS[0]!.ask(url, ALICE, "recall");
  up.child.kill("SIGKILL");
  await up.finished;

  await running(dir, ["serve", "desk"]);
  for (const index of DOORS.keys()) confirm(String(index));
  for (const { shown } of await askAll()) expect(shown).toContain("Paid. Confirmed.");
  for (const [index, door] of DOORS.entries()) {
    expect((await door.ask(url, ALICE, "yes", approvals[index])).shown).toContain(`Refunded r${index}.`);
  }
  expect(paid().sort()).toEqual([...DOORS.keys()].flatMap((index) => [`${index}`, `r${index}`]).sort());
  expect(await states(url)).toEqual(Array(2 * DOORS.length + 1).fill("completed"));
});
