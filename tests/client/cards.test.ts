import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { TeamError } from "../../src/core/errors.ts";
import { guardedResolver } from "../../src/team/agent/peer-connection.ts";
import { cli } from "../support/cli.ts";
import { folder, freePorts, team } from "../support/teams.ts";
import { ask, card, connection, type Heard, peer, said, server } from "./peers.ts";

const SECRET = { headers: async () => ({ authorization: "Bearer secret" }) };

/** Answers in the one version that it speaks, as a server of that version refuses the others. */
function speak(heard: Heard, version: string): void {
  const { method, body } = heard;
  const old = { role: "agent", parts: [{ kind: "text", text: "0.3" }], kind: "message", messageId: "m" };
  if (version === "1.0" && /^Send/.test(method)) heard.result({ message: said("1.0") });
  else if (version === "0.3" && /^message\//.test(method)) heard.result(old);
  else if (version === "0.1" && /^tasks\/send/.test(method)) {
    const artifacts = [{ parts: [{ type: "text", text: "0.1", metadata: null }], index: 0, name: null }];
    heard.result({ id: body.params.id, sessionId: null, status: { state: "completed", message: null }, artifacts });
  } else if (version === "0.1")
    heard.json({ jsonrpc: "2.0", id: null, error: { code: -32600, message: "Invalid" } }, 400);
  else heard.error(-32601, "Method not found");
}

function serving(at: string, cardAt: (url: string) => object, endpoint = "/", version = "1.0") {
  return server((heard, { url }) => {
    if (heard.verb === "GET" && heard.path === at) heard.json(cardAt(url));
    else if (heard.verb === "POST" && heard.path === endpoint) speak(heard, version);
    else heard.response.writeHead(404, { "content-type": "text/html" }).end("<h1>Not found</h1>");
  });
}

describe("finding the card", () => {
  test.for([
    ["", "/.well-known/agent-card.json", "/"],
    ["/", "/.well-known/agent.json", "/"],
    ["/billing/", "/billing/.well-known/agent-card.json", "/billing"],
    ["/a2a/v1", "/.well-known/agent.json", "/a2a/v1"],
    ["/cards/billing.json", "/cards/billing.json", "/rpc"],
    ["/api/a2a/billing", "/api/.well-known/billing/agent-card.json", "/api/a2a/billing"],
    ["/a2a/7", "/.well-known/agent-card.json?assistant_id=7", "/a2a/7"],
    ["/engine", "/engine/v1/card", "/engine"],
    ["/card", "/card", "/rpc"],
  ] as const)("given %j, at %s", async ([given, at, endpoint]) => {
    const { url } = await serving(at, (own) => card(own + endpoint), endpoint);
    expect((await ask(url + given)).text).toBe("1.0");
  });

  test("the card of another agent on the same host is not taken for it", async () => {
    const { url } = await serving("/.well-known/agent-card.json", card);
    await expect(ask(`${url}/billing`)).rejects.toMatchObject({
      code: "card_not_found",
      message: "partner serves no Agent Card.",
    });
  });

  test("a card behind credentials is read with them, and their lack is named", async () => {
    const { url } = await server((heard, self) => {
      if (heard.headers.authorization !== "Bearer secret") heard.json({}, 401);
      else if (heard.verb === "GET") heard.json(card(self.url));
      else speak(heard, "1.0");
    });
    expect((await ask(url, SECRET)).text).toBe("1.0");
    await expect(ask(url)).rejects.toMatchObject({ code: "unauthenticated" });
  });

  test("no message goes to a peer whose card fails its check", async () => {
    const { url, calls } = await peer((heard) => speak(heard, "1.0"));
    const verifyCard = () => Promise.reject(new TeamError("card_untrusted", "Unsigned."));
    await expect(ask(url, { verifyCard })).rejects.toMatchObject({ code: "card_untrusted" });
    expect(calls).toEqual([]);
  });

  test("with credentials, the skills are those of the extended card", async () => {
    const fuller = { ...card("/"), skills: [{ id: "refund" }] };
    const { url } = await peer((heard) => heard.result(fuller), { extendedAgentCard: true });
    const signal = new AbortController().signal;
    expect((await connection(url).describe(signal)).skills).toEqual([]);
    expect((await connection(url, SECRET).describe(signal)).skills).toMatchObject([{ id: "refund", name: "refund" }]);
  });

  test("a flaw in a card's prose costs only that field", async () => {
    const flawed = { description: 7, skills: [null, { name: "Pay", tags: "money", examples: [1, "Pay it"] }] };
    const { url } = await serving("/.well-known/agent-card.json", (own) => ({ ...card(own), ...flawed }));
    expect(await connection(url).describe(new AbortController().signal)).toEqual({
      description: "peer",
      skills: [{ id: "Pay", name: "Pay", description: "", tags: [], examples: ["Pay it"] }],
    });
  });
});

describe("choosing the version", () => {
  const rpc = (url: string, protocolVersion: string) => ({ url, protocolBinding: "JSONRPC", protocolVersion });
  test.for<[string, string, (url: string) => object]>([
    ["no version", "0.3", (url) => ({ url })],
    ["no version", "0.1", (url) => ({ url })],
    ["0.2.9", "0.3", (url) => ({ url, protocolVersion: "0.2.9" })],
    ["0.3, wrongly", "1.0", (url) => ({ url, protocolVersion: "0.3.0" })],
    ["1.0, wrongly", "0.3", (url) => ({ supportedInterfaces: [rpc(url, "1.0")] })],
    ["2.0 and 1.1", "1.0", (url) => ({ supportedInterfaces: [rpc(`${url}/v2`, "2.0"), rpc(url, "1.1")] })],
  ])("a card that says %s, on a server of %s", async ([, version, fields]) => {
    const { url, heard } = await serving(
      "/.well-known/agent.json",
      (own) => ({ name: "old", ...fields(own) }),
      "/",
      version,
    );
    expect((await ask(url)).text).toBe(version);
    expect(heard.filter(({ path }) => path === "/v2")).toEqual([]);
  });

  test("the newest version goes first, whatever the card's order", async () => {
    const both = (url: string) => ({ name: "both", supportedInterfaces: [rpc(url, "0.3"), rpc(url, "1.0")] });
    const { url, heard } = await serving("/.well-known/agent-card.json", both);
    await ask(url);
    expect(heard.map(({ method }) => method)).toEqual(["", "SendMessage"]);
  });

  test("a card with nothing in common says what it lists", async () => {
    const supportedInterfaces = [{ url: "wss://127.0.0.1", protocolBinding: "WEBSOCKET", protocolVersion: "1.0" }];
    const { url } = await serving("/.well-known/agent-card.json", () => ({ name: "odd", supportedInterfaces }));
    await expect(ask(url)).rejects.toThrow(/partner's card .* WEBSOCKET 1.0/);
  });
});

describe("where a card or a redirect leads", () => {
  test.for(["localhost", "0.0.0.0", "[::]"])("a card that names %s is called where it was found", async (host) => {
    const inside = `http://${host}:${await freePorts(1)}/rpc`;
    const { url, heard } = await serving("/proxied/.well-known/agent-card.json", () => card(inside), "/proxied/rpc");
    expect((await ask(`${url}/proxied`, SECRET)).text).toBe("1.0");
    expect(heard.at(-1)?.headers.authorization).toBe("Bearer secret");
  });

  test.for(["card", "redirect"])(
    "another origin, named by a %s, gets credentials only if it is listed",
    async (how) => {
      const other = await server((heard) => speak(heard, "1.0"));
      const { url } = await server((heard, self) => {
        if (heard.verb === "GET") heard.json(card(how === "card" ? other.url : self.url));
        else heard.json({}, how === "card" ? 405 : 307, { location: other.url });
      });
      expect((await ask(url, SECRET)).text).toBe("1.0");
      expect((await ask(url, { ...SECRET, origins: [other.url] })).text).toBe("1.0");
      expect(other.heard.map(({ headers }) => headers.authorization)).toEqual([undefined, "Bearer secret"]);
    },
  );

  test("another private host is followed only if the team allows it", async () => {
    const other = await server((heard) => speak(heard, "1.0"));
    const named = other.url.replace("127.0.0.1", "localhost");
    const { url } = await peer((heard) => heard.json({}, 307, { location: named }));
    await expect(ask(url, { resolve: guardedResolver([]) })).rejects.toMatchObject({ code: "address_not_allowed" });
    expect(other.heard).toEqual([]);
    expect((await ask(url, { resolve: guardedResolver(["localhost"]) })).text).toBe("1.0");
    expect(other.heard[0]?.headers.host).toBe(new URL(named).host);
  });

  test("`origins` in the team file lets the token through, and its lack is named", async () => {
    const other = await server((heard) => (heard.headers.authorization ? speak(heard, "1.0") : heard.json({}, 401)));
    const { url } = await serving("/card.json", () => card(other.url));
    const partner = { url: `${url}/card.json`, auth: { token: "a-long-secret" } };
    const running = await team({
      lead: { code: (task) => task.call(task.input.text, "hi"), calls: ["listed", "unlisted"] },
      listed: { ...partner, origins: [other.url] },
      unlisted: partner,
    });
    expect((await running.ask("listed")).text).toBe("1.0");
    expect((await running.ask("unlisted")).error).toMatchObject({ hint: expect.stringContaining("`origins`") });
  });
});

test("`ask --to URL` needs no team file, and gives up at --timeout", async () => {
  const { url } = await serving("/.well-known/agent.json", (own) => ({ name: "old", url: own }), "/", "0.1");
  const answered = await cli(folder(), ["ask", "--json", "--to", url, "hello"]);
  expect(answered).toMatchObject({ code: 0, json: { text: "0.1", usage: { complete: false, costUsd: null } } });
  const silent = await cli(folder(), ["ask", "--timeout", "300ms", "--to", (await server(() => {})).url, "hello"]);
  expect(silent).toMatchObject({ code: 1, stderr: expect.stringContaining("did not finish within 0.3 s") });
});

/** Other people's cards are not kept in the project. TEST_CARDS names a folder of them. */
const CARDS = process.env.TEST_CARDS ?? "";

for (const file of CARDS ? readdirSync(CARDS) : []) {
  test(`the card ${file} is understood`, async () => {
    const text = readFileSync(join(CARDS, file), "utf8");
    const version = file.startsWith("v1") ? "1.0" : file.startsWith("v0.1") ? "0.1" : "0.3";
    const { url } = await server((heard, self) => {
      if (heard.verb === "GET") heard.json(JSON.parse(text.replace(/https?:\/\/[\w.:-]+/g, self.url)));
      else speak(heard, version);
    });
    const { description, skills } = JSON.parse(text);
    expect(await connection(url).describe(new AbortController().signal), file).toMatchObject({
      description,
      skills: skills.map(({ id, tags, examples }: any) => ({ id, tags, examples })),
    });
    expect((await ask(url)).text, file).toBe(version);
  });
}
