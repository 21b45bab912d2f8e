/** Signing in at the team's identity provider, staying signed in, and signing out. */

import type { Attempt, Tokens } from "../../src/access/sign-in.ts";
import { hasCode } from "../../src/core/errors.ts";
import { changeToken, post, token } from "./api.ts";
import { forgetPerson, stored } from "./stored.ts";

type Session = Omit<Tokens, "token" | "lastsS"> & { client: string; renewAt: number | undefined };

/** A token is renewed once this share of its life has passed. */
const RENEW_AT = 0.75;
const LOOK_MS = 1000;

const session = stored<string>(sessionStorage, "session", "{}");
const pending = stored<string>(sessionStorage, "signing-in", "");
/** A provider that still remembers the last person would sign the next one in as them. */
const signedOut = stored<"yes" | "">(localStorage, "signed-out", "");
export const expired = stored<"yes" | "">(sessionStorage, "expired", "");

const current = (): Partial<Session> => JSON.parse(session.get());
const stepOf = (client: string, step: string): string => `sign-in/${encodeURIComponent(client)}/${step}`;

export function nameAtProvider(): string | undefined {
  return current().name;
}

function keep(client: string, { token: given, lastsS, ...rest }: Tokens): void {
  const renewAt = lastsS && Date.now() + lastsS * 1000 * RENEW_AT;
  session.set(JSON.stringify({ ...current(), ...rest, client, renewAt }));
  token.set(given);
  expired.set("");
}

export async function goToProvider(client: string): Promise<void> {
  const start = { home: location.origin + location.pathname, afresh: !!signedOut.get() };
  const { url, ...attempt } = await post<Attempt & { url: string }>(stepOf(client, "begin"), start);
  pending.set(JSON.stringify({ client, attempt, hash: location.hash === "#/sign-in" ? "" : location.hash }));
  location.assign(url);
}

/** Ends a sign-in that this tab began, if the provider has just sent it back. Gives why that failed. */
export async function backFromProvider(): Promise<Error | undefined> {
  const query = location.search;
  if (!pending.get() || !new URLSearchParams(query).has("state")) return undefined;
  const { client, attempt, hash } = JSON.parse(pending.get());
  pending.set("");
  history.replaceState(null, "", location.pathname + hash);
  try {
    const tokens = await post<Tokens>(stepOf(client, "finish"), { attempt, query });
    session.set("{}");
    keep(client, tokens);
    signedOut.set("");
    return undefined;
  } catch (error) {
    // Where guests get in, the page would otherwise open as if nothing had gone wrong.
    location.hash = "#/sign-in";
    return error as Error;
  }
}

let renewing: Promise<boolean> | undefined;

/** A provider may take a refresh token only once, so one renewal runs at a time. */
function renew(): Promise<boolean> {
  const { client, refreshToken } = current();
  if (!client || !refreshToken) return Promise.resolve(false);
  renewing ??= post<Tokens>(stepOf(client, "renew"), { refreshToken })
    .then((tokens) => keep(client, tokens))
    .then(
      () => true,
      (error: unknown) => {
        if (!hasCode(error, "unreachable")) session.set(JSON.stringify({ ...current(), renewAt: undefined }));
        return false;
      },
    )
    .finally(() => {
      renewing = undefined;
    });
  return renewing;
}

export function keepRenewed(): void {
  setInterval(() => (current().renewAt ?? Infinity) <= Date.now() && renew(), LOOK_MS);
}

let isReplaced = false;

/** The team no longer takes the token. The address and the drafts stay, for after signing in again. */
export async function replaceToken(): Promise<void> {
  if (isReplaced) return;
  isReplaced = true;
  if (await renew()) return location.reload();
  session.set("{}");
  expired.set("yes");
  changeToken("");
}

export function signInWith(typed: string): void {
  session.set("{}");
  expired.set("");
  changeToken(typed);
}

export function signOut(): void {
  const { client, signOutUrl } = current();
  if (client) signedOut.set("yes");
  forgetPerson();
  location.replace(signOutUrl ?? location.pathname);
}
