import { createPublicKey } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verifyCard } from "../../src/a2a/card-signature.ts";
import { prepareAgent } from "../../src/team/agent/start-agent.ts";
import { loadTeam } from "../../src/team/load.ts";
import { configuredAddresses, shareOf } from "../../src/team/slices.ts";
import { folder, teamFile } from "../support/teams.ts";
import { call } from "./wire.ts";

const TOKEN = "a".repeat(32);
const CARD = "/.well-known/agent-card.json";

/** An agent with the addresses of its team file, which listens on none of them. */
async function unbound(settings: object, onFinished: (stop: () => Promise<void>) => void) {
  const file = teamFile(
    { agent: { role: "assistant", port: 7401, ...settings } },
    { clients: { alice: { token: TOKEN } } },
  );
  const team = await loadTeam(join(folder({ "team.yaml": file }), "team.yaml"), { environment: {} });
  const share = shareOf(team, "agent", configuredAddresses(team));
  const agent = await prepareAgent(share, { resume: false, writeLog() {}, agent: async () => "" });
  await agent.begin();
  onFinished(() => agent.drain(0).then(agent.close));
  const request = async (path: string, init?: RequestInit) => agent.app.request(path, init);
  const json = async (path: string, init?: RequestInit): Promise<any> => (await request(path, init)).json();
  return {
    request,
    json,
    publicKey: String(createPublicKey(share.grant.privateKey).export({ type: "spki", format: "pem" })),
  };
}

test.for([
  [{ host: "0.0.0.0" }, "http://127.0.0.1:7401"],
  [{ host: "::" }, "http://127.0.0.1:7401"],
  [{ host: "0.0.0.0", public_url: "https://agents.example.com/billing/" }, "https://agents.example.com/billing"],
] as const)(
  "with %j the card gives %s, whatever the request's headers say",
  async ([settings, base], { onTestFinished }) => {
    const { json } = await unbound(settings, onTestFinished);
    const card = await json(CARD, { headers: { host: "other.example", "x-forwarded-host": "other.example" } });
    const urls = [card, ...card.supportedInterfaces, ...card.additionalInterfaces].map(({ url }) => url);
    expect(new Set(urls)).toEqual(new Set([`${base}/`, `${base}/rest`]));
  },
);

test("one card serves every version, is signed, and can be cached", async ({ onTestFinished }) => {
  const { request, json, publicKey } = await unbound({}, onTestFinished);
  const [old, current] = [
    await json("/.well-known/agent.json"),
    await json(CARD, { headers: { "a2a-version": "1.0" } }),
  ];
  expect(old).toMatchObject({
    ...{ url: "http://127.0.0.1:7401/", protocolVersion: "0.3.0", preferredTransport: "JSONRPC" },
    securitySchemes: {
      bearer: { type: "http", scheme: "Bearer" },
      apiKey: { type: "apiKey", in: "header", name: "X-API-Key" },
    },
    security: [{ bearer: [] }, { apiKey: [] }],
    authentication: { schemes: ["Bearer", "apiKey"] },
  });
  expect(old).toMatchObject(JSON.parse(JSON.stringify({ ...current, signatures: undefined })));
  for (const card of [old, current]) await verifyCard("agent", card, publicKey);
  const { headers } = await request(CARD);
  expect([headers.get("cache-control"), headers.get("vary")]).toEqual(["max-age=300", "A2A-Version"]);
  const cached = { "if-none-match": `W/${headers.get("etag")}` };
  expect((await request(CARD, { headers: cached })).status).toBe(304);
  expect((await request(CARD, { headers: { ...cached, "a2a-version": "1.0" } })).status).toBe(200);
});

test("a private skill is only in the extended card, which needs credentials", async ({ onTestFinished }) => {
  const skills = [{ id: "open" }, { id: "payroll", private: true, input: { type: "object" } }];
  const { request, json, publicKey } = await unbound({ skills, instruction: "Never say this" }, onTestFinished);
  expect(await (await request(CARD)).text()).not.toMatch(/payroll|Never say/);
  expect((await request("/rest/extendedAgentCard")).status).toBe(401);
  const headers = { "x-api-key": TOKEN };
  const byRpc = async (method: string) =>
    (await json("/", { method: "POST", headers, body: JSON.stringify(call(method, {})) })).result;
  for (const card of [
    await json("/rest/extendedAgentCard", { headers }),
    await json("/rest/v1/card", { headers }),
    await byRpc("GetExtendedAgentCard"),
    await byRpc("agent/getAuthenticatedExtendedCard"),
  ]) {
    expect(card.skills).toEqual(["open", "payroll"].map((id) => ({ id, name: id, description: id, tags: [] })));
    await verifyCard("agent", card, publicKey);
  }
});
