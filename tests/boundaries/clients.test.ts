import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { certificate } from "../support/certificates.ts";
import { cli, running } from "../support/cli.ts";
import { folder, freePorts, rpc, team, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { bearer, post, serve } from "./http.ts";

const TOKEN = "alice-token-0123456789";
const WHO = "export default async (task) => 'for ' + task.person;";
const who = async (task: any) => `for ${task.person}`;
const cardOf = async (url: string): Promise<any> => (await fetch(`${url}/.well-known/agent-card.json`)).json();

test("with no clients this account gets in, and no web page or proxied request does", async () => {
  const { url } = await team({ who });
  const statusWith = async (headers: Record<string, string>) => (await post(url(), { headers })).status;
  expect(await statusWith({})).toBe(200);
  expect(await statusWith({ origin: url() })).toBe(200);
  expect(await statusWith({ origin: "https://page.example" })).toBe(403);
  expect(await statusWith({ origin: "null" })).toBe(403);
  expect(await statusWith({ host: "rebound.example", origin: "http://rebound.example" })).toBe(403);
  expect(await statusWith({ "x-forwarded-for": "203.0.113.9" })).toBe(401);
  expect(await statusWith({ "x-real-ip": "203.0.113.9" })).toBe(401);
  expect((await cardOf(url())).securityRequirements).toEqual([{ schemes: { local: { list: [] } } }, { schemes: {} }]);
});

test("a public address needs clients, or a word that it has none", async () => {
  const check = (settings: object) =>
    cli(folder({ "a.mjs": WHO, "team.yaml": teamFile({ a: { run: "a.mjs", host: "0.0.0.0" } }, settings) }), ["runs"]);
  const refused = await check({});
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/team\.yaml:\d+:\d+.*Add clients/)]);
  expect((await check({ anonymous: "anyone" })).code).toBe(0);
  const { url } = await team({ who }, { anonymous: "anyone" });
  expect((await post(url(), { headers: { host: "agents.example" } })).text).toContain("for anyone");
});

test("a token is taken as a bearer or as an API key, as the card says, and is held to its rate", async () => {
  const clients = { alice: { token: TOKEN, rate: { count: 2, per: "1h" } }, bob: { token: "bob-token-0123456789" } };
  const { url } = await team({ who }, { clients });
  expect(Object.keys((await cardOf(url())).securitySchemes)).toEqual(["bearer", "apiKey"]);
  expect(await post(url())).toMatchObject({
    status: 401,
    headers: { "www-authenticate": expect.stringMatching(/^Bearer/) },
  });
  expect((await post(url(), { headers: bearer(TOKEN) })).text).toContain("for alice");
  expect((await post(url(), { headers: { "x-api-key": TOKEN } })).text).toContain("for alice");
  const limited = await post(url(), { headers: bearer(TOKEN) });
  expect(limited).toMatchObject({ status: 429, text: expect.stringContaining("clients.alice.rate") });
  expect(Number(limited.headers["retry-after"])).toBeGreaterThan(3000);
  expect((await post(url(), { headers: bearer(clients.bob.token) })).status).toBe(200);
});

test("a private skill is only on the extended card, which needs credentials", async () => {
  const skills = [{ id: "open" }, { id: "payroll", private: true }];
  const { url } = await team({ who: { code: who, skills } }, { clients: { alice: { token: TOKEN } } });
  const ids = (card: any) => card.skills.map((skill: any) => skill.id);
  expect(ids(await cardOf(url()))).toEqual(["open"]);
  expect((await rpc(url(), "GetExtendedAgentCard", {})).status).toBe(401);
  expect(ids((await rpc(url(), "GetExtendedAgentCard", {}, bearer(TOKEN))).result)).toEqual(["open", "payroll"]);
});

test("an OIDC access token must be the issuer's, current, for this audience and in scope", async () => {
  const [own, other] = await Promise.all([generateKeyPair("RS256"), generateKeyPair("RS256")]);
  let isDown = true;
  const issuer: string = await serve(async (request, response) => {
    const keys = [{ ...(await exportJWK(own.publicKey)), kid: "one" }];
    const body = request.url === "/keys" ? { keys } : { issuer, jwks_uri: `${issuer}/keys` };
    response.writeHead(isDown ? 503 : 200).end(isDown ? "" : JSON.stringify(body));
  });
  const stateDir = folder();
  const oidc = { issuer, audience: "team", scope: "ask" };
  const { url } = await team({ who }, { clients: { staff: { oidc } } }, { stateDir });
  const sendWith = async (claims: object, key = own.privateKey) => {
    const payload = { iss: issuer, aud: "team", sub: "u1", scope: "read ask", exp: Date.now() / 1000 + 600, ...claims };
    const token = await new SignJWT(payload).setProtectedHeader({ alg: "RS256", kid: "one" }).sign(key);
    return post(url(), { headers: bearer(token) });
  };
  expect((await sendWith({})).status).toBe(503);
  isDown = false;
  expect((await sendWith({})).text).toContain("for staff/u1");
  expect((await sendWith({ sub: "u2" })).text).toContain("for staff/u2");
  for (const claims of [{ aud: "other" }, { iss: `${issuer}/x` }, { exp: 1 }, { exp: undefined }, { scope: "read" }]) {
    expect((await sendWith(claims)).status, JSON.stringify(claims)).toBe(401);
  }
  expect((await sendWith({}, other.privateKey)).status).toBe(401);
  for (const claims of [{ iss: `${issuer}/` }, { scope: undefined, roles: ["ask"] }, { scope: "read", scp: ["ask"] }]) {
    expect((await sendWith(claims)).text, JSON.stringify(claims)).toContain("for staff/u1");
  }
  for (const claims of [{ sub: "u\ud800" }, { sub: { id: 1 } }, { scope: undefined, roles: ["do not ask"] }]) {
    expect((await sendWith(claims)).status, JSON.stringify(claims)).toBe(401);
  }
  await post(url(), { headers: bearer("guessed-token") });

  const log = () => readFileSync(join(stateDir, "agents/who/agent.log"), "utf8");
  const reasons = ["cannot be read", "aud", `${issuer}/x`, "exp", "roles has ask", "signature", "well-formed", "JWT"];
  for (const reason of reasons) expect(log()).toContain(reason);
  expect(log()).not.toMatch(/eyJ|guessed-token/);
  for (let index = 0; index < 60; index += 1) await sendWith({ iss: `https://${index}.example` });
  expect(log().match(/A token was refused/g)?.length).toBeLessThan(60);
  expect((await cardOf(url())).securitySchemes["oidc-staff"].openIdConnectSecurityScheme.openIdConnectUrl).toBe(
    `${issuer}/.well-known/openid-configuration`,
  );
});

test.skipIf(missing("openssl"))("a client certificate must be the authority's, and name a client", async () => {
  const dir = folder({ "a.mjs": WHO });
  const { cert: ca } = certificate(dir, "ca");
  certificate(dir, "rogue");
  certificate(dir, "server", { by: "ca" });
  const port = await freePorts();
  const tls = { cert: "server.pem", key: "server.key", ca: "ca.pem", client_ca: "ca.pem" };
  const clients = { alice: { token: TOKEN }, billing: { common_name: "billing.internal" } };
  writeFileSync(join(dir, "team.yaml"), stringify(teamFile({ a: { run: "a.mjs", tls } }, { port, clients })));
  await running(dir, ["up"]);
  const url = `https://127.0.0.1:${port + 1}`;
  const billing = certificate(dir, "billing", { by: "ca", cn: "billing.internal" });

  expect((await post(url, { ca, ...billing })).text).toContain("for billing");
  expect((await post(url, { ca })).status).toBe(401);
  expect((await post(url, { ca, ...billing, headers: { origin: "https://page.example" } })).status).toBe(401);
  expect((await post(url, { ca, ...certificate(dir, "unlisted", { by: "ca" }) })).status).toBe(401);
  expect((await post(url, { ca, ...certificate(dir, "x", { by: "rogue", cn: "billing.internal" }) })).status).toBe(401);
  const card = JSON.parse((await post(`${url}/.well-known/agent-card.json`, { ca, method: "GET" }, "")).text);
  expect(Object.keys(card.securitySchemes)).toEqual(["bearer", "apiKey", "mtls"]);
  expect((await cli(dir, ["status", "--json"])).json[0].health).toBe("up");
  expect((await cli(dir, ["ask", "hi", "--json"])).json.text).toBe("for alice");
});
