import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { exportJWK, generateKeyPair } from "jose";
import Provider from "oidc-provider";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { noBrowser, visit } from "../support/browser.ts";
import { ask, button, CLERK, expectClean, expectText, press, region, signIn, up } from "./console.ts";

const API = "urn:a2a-team";

/** Its own pages sign in anyone, under the name that they type. It starts answering once it knows the console's address. */
async function provider() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { privateKey } = await generateKeyPair("ES256", { extractable: true });
  const state = { lastsS: 600, banned: "" };
  const open = async (home: string) => {
    const client = {
      client_id: "console",
      client_secret: "console-secret",
      id_token_signed_response_alg: "ES256",
    } as const;
    const grant_types = ["authorization_code", "refresh_token"];
    const oidc = new Provider(issuer, {
      clients: [{ ...client, grant_types, redirect_uris: [home], post_logout_redirect_uris: [home] }],
      jwks: { keys: [await exportJWK(privateKey)] },
      cookies: { keys: ["cookie-key"] },
      pkce: { required: () => true },
      claims: { profile: ["name"] },
      issueRefreshToken: () => true,
      rotateRefreshToken: true,
      ttl: {
        AccessToken: () => state.lastsS,
        Grant: 600,
        IdToken: 600,
        Interaction: 600,
        RefreshToken: 600,
        Session: 600,
      },
      findAccount: (_context, sub) =>
        sub === state.banned ? undefined : { accountId: sub, claims: () => ({ sub, name: sub.toUpperCase() }) },
      features: {
        resourceIndicators: {
          getResourceServerInfo: () => ({
            scope: "ask",
            audience: "team",
            accessTokenFormat: "jwt",
            jwt: { sign: { alg: "ES256" } },
          }),
        },
      },
    });
    // Its pages would fetch a font from the internet.
    oidc.use(async (context, next) => {
      context.set("content-security-policy", "default-src 'self' 'unsafe-inline'");
      await next();
    });
    server.on("request", oidc.callback());
  };
  const sign_in = { client_id: "console", client_secret: "console-secret", params: { resource: API } };
  return { oidc: { issuer, audience: "team", scope: "ask", sign_in }, open, state };
}

const leave = (page: Page): Promise<void> => press(page.getByRole("button", { name: /^Continue with 127/ }));

async function logIn(page: Page, name: string): Promise<void> {
  await leave(page);
  await page.locator("[name=login]").fill(name);
  await page.locator("[name=password]").fill("any");
  await page.keyboard.press("Enter");
  await button(page, "Continue").click();
  await expectText(page.getByRole("banner"), name.toUpperCase());
}

test.skipIf(noBrowser)(
  "people sign in at the provider, an expiry loses no draft, and the next person sees none",
  async () => {
    const { oidc, open, state } = await provider();
    const { url } = await up(
      { clerk: CLERK },
      { settings: { clients: { staff: { oidc }, second: { token: "second-token" } } } },
    );
    await open(`${url}/`);
    const visited = await visit(url);
    const { page } = visited;
    const token = (): Promise<string> => page.evaluate("sessionStorage.getItem('a2a-team.token')");
    const spoilToken = () => page.evaluate("sessionStorage.setItem('a2a-team.token', 'lapsed')");
    await page.getByText("Use a token").waitFor();
    await expectClean(visited);

    await leave(page);
    await page.getByRole("link", { name: "Cancel" }).click();
    await expectText(page.getByRole("alert"), "aborted");
    state.lastsS = 2;
    await logIn(page, "one");
    expect(page.url()).not.toContain("code=");
    state.lastsS = 600;
    await ask(page, "my salary");
    await page.locator("#composer").fill("unsent");
    await expect
      .poll(async () => JSON.parse(atob((await token()).split(".")[1] ?? "")).exp - Date.now() / 1000)
      .toBeGreaterThan(100);

    state.banned = "one";
    await spoilToken();
    await page.getByText("Your sign-in has ended").waitFor();
    state.banned = "";
    await leave(page);
    await expectText(region(page, "Result"), "Heard my salary");
    expect(await page.locator("#composer").inputValue()).toBe("unsent");

    await press(button(page, "Sign out"));
    await button(page, "Yes, sign me out").click();
    await logIn(page, "two");
    await expectText(region(page, "Requests"), "No runs yet");
    await page.locator("#composer").fill("private");

    state.banned = "two";
    await spoilToken();
    await press(page.getByText("Use a token"));
    await signIn(page, "second-token");
    expect(await page.locator("#composer").inputValue()).toBe("");
    expect(await page.evaluate("JSON.stringify(sessionStorage)")).not.toMatch(/private|eyJ/);
  },
);
