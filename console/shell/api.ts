import { type ErrorInfo, TeamError } from "../../src/core/errors.ts";
import type { Endpoint } from "../../src/react/rpc.ts";
import { stored } from "./stored.ts";

/** Kept for this tab alone. It is no cookie, so no other site can make the browser send it. */
export const token = stored<string>(sessionStorage, "token", "");

/** Starting the page afresh leaves nothing in it of whoever was signed in before. */
export function changeToken(next: string): void {
  token.set(next);
  if (location.hash === "#/sign-in") location.hash = "";
  location.reload();
}

/**
 * Signs in with the address that `up` printed, and takes the token out of the address bar. A client's token is not
 * taken this way, or a link could sign someone in as its sender.
 */
export function takeTokenFromAddress(): boolean {
  const given = /^#token=(console-\w+)$/.exec(location.hash)?.[1];
  if (!given) return false;
  token.set(given);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

/** Addresses are relative, so that the console also works under a proxy's path. */
export function entryAgent(): Endpoint {
  return { url: "a2a", token: token.get };
}

export const UNREACHABLE: ErrorInfo = { code: "unreachable", message: "The team cannot be reached." };

export async function request(path: string, init: RequestInit = {}, bearer = token.get()): Promise<Response> {
  const headers = bearer ? { authorization: `Bearer ${bearer}` } : undefined;
  const response = await fetch(`api/${path}`, { ...init, headers }).catch(() => undefined);
  if (response?.ok) return response;
  const said: { error?: ErrorInfo } | undefined = await response?.json().catch(() => undefined);
  throw TeamError.from(said?.error ?? UNREACHABLE);
}

export async function read<T>(path: string, bearer?: string): Promise<T> {
  return (await request(path, {}, bearer)).json();
}

export async function post<T>(path: string, body: object): Promise<T> {
  return (await request(path, { method: "POST", body: JSON.stringify(body) })).json();
}

export function agentPath(agent: string, path: string): string {
  return `agents/${encodeURIComponent(agent)}/${path}`;
}

/** The team or one of its agents is away, and the error will be untrue once it is back. */
export function isOutage(error: object | null): boolean {
  return !!error && "code" in error && (error.code === "unreachable" || error.code === "unavailable");
}
