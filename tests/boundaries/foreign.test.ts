import { createPublicKey } from "node:crypto";
import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import type { ServerOptions } from "node:https";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { verifyAgentCardSignature } from "@a2a-js/sdk";
import { expect, test } from "vitest";
import { verifyCard } from "../../src/a2a/card-signature.ts";
import { publicKeyOf } from "../../src/access/keys.ts";
import { certificate } from "../support/certificates.ts";
import { folder, team } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { serve } from "./http.ts";

/** An A2A agent that answers with what `describe` makes of the request. */
async function partner(describe: (request: IncomingMessage) => string, tls?: ServerOptions): Promise<string> {
  const url: string = await serve(async (request, response) => {
    response.setHeader("content-type", "application/json");
    const supportedInterfaces = [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }];
    const card = { name: "partner", description: "x", supportedInterfaces, capabilities: {}, skills: [] };
    if (request.method === "GET") return void response.end(JSON.stringify(card));
    const { id }: any = await json(request);
    const message = { messageId: "m", role: "ROLE_AGENT", parts: [{ text: describe(request) }] };
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result: { message } }));
  }, tls);
  return url;
}

const caller = (settings: object, files = {}) =>
  team(
    { lead: { calls: ["partner"], code: (task) => task.call("partner", "hi") }, partner: settings as any },
    {},
    { files },
  );

test("a foreign agent gets its own credentials, never an agent's token, and its spending is unknown", async () => {
  const seen: unknown[] = [];
  const url = await partner(({ headers }) => String(seen.push([headers.authorization, headers["x-partner-key"]])));
  const { usage } = await (await caller({ url })).ask("hi");
  await (await caller({ url, auth: { token: "partner-token" } })).ask("hi");
  await (await caller({ url, auth: { api_key: "partner-key", header: "X-Partner-Key" } })).ask("hi");
  expect(seen).toEqual([
    [undefined, undefined],
    ["Bearer partner-token", undefined],
    [undefined, "partner-key"],
  ]);
  expect(usage.complete).toBe(false);
});

test("an OAuth token is fetched once for many calls, and a refusal names the setting", async () => {
  const grants: string[] = [];
  const token_url = await serve(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa("team:right%20secret")}`) {
      return void response.writeHead(401).end('{"error":"invalid_client"}');
    }
    grants.push(await text(request));
    response.end('{"access_token":"granted","expires_in":3600}');
  });
  const url = await partner(({ headers }) => String(headers.authorization));
  const oauth = { token_url, client_id: "team", client_secret: "right secret", scope: "billing" };
  const { ask } = await caller({ url, auth: { oauth } });
  expect((await Promise.all([ask("a"), ask("b")])).map((run) => run.text)).toEqual([
    "Bearer granted",
    "Bearer granted",
  ]);
  expect(grants).toEqual(["grant_type=client_credentials&scope=billing"]);
  const wrong = await caller({ url, auth: { oauth: { ...oauth, client_secret: "wrong secret" } } });
  expect((await wrong.ask("a")).error).toMatchObject({
    message: expect.stringContaining("invalid_client"),
    hint: expect.stringContaining("agents.partner.auth.oauth"),
  });
});

test.skipIf(missing("openssl"))("a client certificate is presented, and the agent's own must be trusted", async () => {
  const dir = folder();
  const { cert: ca } = certificate(dir, "ca");
  const { cert, key } = certificate(dir, "team", { by: "ca" });
  const tls = { ...certificate(dir, "server", { by: "ca" }), ca, requestCert: true };
  const url = await partner(({ socket }: any) => socket.getPeerCertificate().subject.CN, tls);
  const files = { "ca.pem": ca, "team.pem": cert, "team.key": key };
  const auth = { cert: "team.pem", key: "team.key" };
  expect((await (await caller({ url, auth: { ...auth, ca: "ca.pem" } }, files)).ask("hi")).text).toBe("team");
  expect((await (await caller({ url, auth }, files)).ask("hi")).error?.message).toMatch(/certificate.*partner/);
});

test("a card is signed so that the official SDK verifies it, and is refused under another key or when edited", async () => {
  const stateDir = folder();
  let reached = 0;
  const signer = await team({ signer: async () => String(++reached) }, {}, { stateDir });
  const key = createPublicKey(readFileSync(join(stateDir, "keys", "signer.pem")));
  const card: any = await (await fetch(`${signer.url()}/.well-known/agent-card.json`)).json();
  await verifyAgentCardSignature(async () => key)(card);

  const askWith = async (keyText: string) =>
    (await caller({ url: signer.url(), signed_by: "key.pub" }, { "key.pub": keyText })).ask("hi");
  const jwk = JSON.stringify(key.export({ format: "jwk" }));
  expect((await askWith(jwk)).text).toBe("1");
  expect((await askWith(publicKeyOf({ stateDir, variables: {} }, "other"))).error?.code).toBe("card_untrusted");
  expect(reached).toBe(1);
  await expect(verifyCard("p", { ...card, description: "edited" }, jwk)).rejects.toThrow("was changed");
  await expect(verifyCard("p", { ...card, signatures: undefined }, jwk)).rejects.toThrow("is not signed");
});
