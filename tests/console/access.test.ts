import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { describe, expect, onTestFinished, test } from "vitest";
import { readText, send } from "../../src/a2a/client/http.ts";
import { noBrowser, visit } from "../support/browser.ts";
import { certificate } from "../support/certificates.ts";
import { folder, rpc, userMessage } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { ask, CLIENTS, expectClean, expectText, PAIR, region, rows, signIn, up } from "./console.ts";

async function identityProvider() {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] });
  const server = createServer((_request, response) => response.end(keys));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const tokenFor = (sub: string, exp = Date.now() / 1000 + 600) =>
    new SignJWT({ iss: issuer, aud: "team", sub, exp }).setProtectedHeader({ alg: "ES256" }).sign(privateKey);
  return { oidc: { issuer, jwks: `${issuer}/keys`, audience: "team" }, tokenFor };
}

describe.skipIf(noBrowser)("who may use the console", () => {
  test("an OIDC token signs in, its expiry loses nothing, and each subject has runs of its own", async () => {
    const { oidc, tokenFor } = await identityProvider();
    const { url } = await up({ worker: PAIR.worker }, { settings: { clients: { staff: { oidc } } } });
    const { page } = await visit(url);
    await signIn(page, await tokenFor("one"));
    await ask(page, "my salary");
    await expectText(page.getByRole("banner"), "staff/one");
    await page.locator("#composer").fill("unsent");

    await page.evaluate(`sessionStorage.setItem("a2a-team.token", "${await tokenFor("one", 1)}")`);
    await signIn(page, await tokenFor("one"));
    await expectText(region(page, "Result"), "Turn 1: my salary");
    expect(await page.locator("#composer").inputValue()).toBe("unsent");

    await page.getByRole("button", { name: "Sign out" }).click();
    await signIn(page, await tokenFor("two"));
    await expectText(region(page, "Requests"), "No runs yet");
  });

  test("a guest sees no private skill, and may sign in", async () => {
    const skills = [
      { id: "open", examples: ["for everyone"] },
      { id: "payroll", examples: ["for staff"], private: true },
    ];
    const settings = { ...CLIENTS, anonymous: "anyone" };
    const { url } = await up({ worker: { ...PAIR.worker, skills } }, { settings });
    expect(await (await fetch(`${url}/api/outline`)).text()).not.toContain("payroll");
    const visited = await visit(url);
    const { page } = visited;
    await ask(page, "as a guest");
    await page.getByRole("button", { name: "Sign in" }).click();
    await signIn(page, "second-token");
    await page.getByRole("button", { name: "for staff" }).waitFor();
    await expectText(region(page, "Requests"), "No runs yet");
    expect(await rows(page, "Runs").count()).toBe(0);
    await expectClean(visited);
  });
});

test("a client's rate counts what reaches the agent, and not the page's polling", async () => {
  const clients = { slow: { token: "slow-token", rate: { count: 2, per: "1h" } } };
  const { url } = await up({ worker: PAIR.worker }, { settings: { clients } });
  const headers = { authorization: "Bearer slow-token" };
  const statuses = [];
  for (let round = 0; round < 3; round += 1) {
    statuses.push((await fetch(`${url}/api/status`, { headers })).status);
    statuses.push((await rpc(`${url}/a2a`, "ListTasks", {}, headers)).status);
  }
  expect(statuses).toEqual([200, 200, 200, 200, 200, 429]);
});

test.skipIf(missing("openssl"))("over TLS a token reaches the agent, and a certificate alone nothing", async () => {
  const keys = folder();
  const { cert: ca } = certificate(keys, "ca");
  const billing = certificate(keys, "billing", { by: "ca" });
  certificate(keys, "server", { by: "ca" });
  const tls = { cert: "server.pem", key: "server.key", ca: "ca.pem", client_ca: "ca.pem" };
  const files = Object.fromEntries(Object.values(tls).map((name) => [name, readFileSync(join(keys, name))]));
  const clients = { ...CLIENTS.clients, billing: { common_name: "billing", admin: true } };
  const { port } = await up({ worker: { ...PAIR.worker, tls } }, { settings: { clients }, files });
  const request = async (path: string, headers: object, body?: object) => {
    const response = await send(`https://127.0.0.1:${port}/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
      tls: { ca, ...billing },
      signal: AbortSignal.timeout(60_000),
    });
    return `${response.statusCode} ${await readText(response)}`;
  };
  const token = { authorization: "Bearer first-token" };
  const hello = { jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message: userMessage("hello") } };

  expect(await request("a2a", token, hello)).toContain("Turn 1: hello");
  expect(await request("api/status", token)).toContain('"health":"up"');
  expect(await request("api/agents/worker/card", token)).toMatch(/^200 /);
  expect(await request("api/visitor", {})).toContain('"client":null');
  expect(await request("a2a", {}, hello)).toMatch(/^401 /);
});
