import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, TeamError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { abortable } from "../../core/waiting.ts";
import {
  accountFromKey,
  type DriveAccess,
  type OAuthClient,
  redirected,
  type SavedSignIn,
  SCOPE,
  signInPath,
} from "./account.ts";

const SIGN_IN_TIMEOUT_MS = 10 * 60_000;

type ChallengeMethod = NonNullable<Parameters<OAuthClient["generateAuthUrl"]>[0]>["code_challenge_method"];

/** The query with which Google sends the browser back. A request without our `state` is someone else's. */
function returnTo(server: Server, state: string): Promise<URLSearchParams> {
  return new Promise((resolve) => {
    server.on("request", ({ url = "" }: IncomingMessage, response: ServerResponse) => {
      const query = new URLSearchParams(url.replace(/^[^?]*/, ""));
      if (query.get("state") !== state) response.writeHead(404).end();
      else response.end("You can close this page and go back to the terminal.", () => resolve(query));
    });
  });
}

/** Google's flow for desktop programs: a redirect to loopback, with PKCE. `show` gets the address to open. */
export async function signIn(access: DriveAccess, show: (url: string) => void): Promise<void> {
  const { client, needsSignIn } = await accountFromKey(access);
  if (!needsSignIn) throw new TeamError("usage", `${access.agent} uses a service account, which needs no sign-in.`);
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const redirect_uri = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const { codeVerifier, codeChallenge } = await client.generateCodeVerifierAsync();
    const state = newId();
    const consent = client.generateAuthUrl({
      redirect_uri,
      state,
      scope: SCOPE,
      access_type: "offline",
      prompt: "consent",
      code_challenge: codeChallenge,
      code_challenge_method: "S256" as ChallengeMethod,
    });
    show(redirected(consent, access.settings.url));
    const query = await abortable(returnTo(server, state), AbortSignal.timeout(SIGN_IN_TIMEOUT_MS));
    const code = query.get("code");
    if (!code) throw new Error(query.get("error") ?? "Google gave no code");
    const { tokens } = await client.getToken({ code, codeVerifier, redirect_uri });
    if (!tokens.refresh_token) throw new Error("Google gave no refresh token");
    const saved: SavedSignIn = { version: 1, refreshToken: tokens.refresh_token };
    await mkdir(access.dataDir, { recursive: true, mode: 0o700 });
    await writeFile(signInPath(access), JSON.stringify(saved), { mode: 0o600 });
  } catch (error) {
    throw new TeamError("drive_sign_in_needed", `The sign-in failed: ${messageOf(error)}.`, {
      hint: `Run a2a-team login ${access.agent} again, and allow access to Drive.`,
    });
  } finally {
    server.close().closeAllConnections();
  }
}
