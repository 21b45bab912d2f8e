/** Credentials come from the named key file alone: none are looked for in the environment or at a metadata server. */

import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { auth, drive_v3 } from "@googleapis/drive";
import * as z from "zod";
import { TeamError } from "../../core/errors.ts";
import { loadOptional } from "../../core/modules/installation.ts";
import type { DriveSettings } from "./settings.ts";

export const SCOPE = "https://www.googleapis.com/auth/drive";

export type OAuthClient = InstanceType<typeof auth.OAuth2>;

/** An agent's way into Drive. */
export interface DriveAccess {
  agent: string;
  settings: DriveSettings;
  /** The team's folder. */
  dir: string;
  dataDir: string;
}

export interface Account {
  client: OAuthClient;
  api: drive_v3.Drive;
}

const keyFile = z.union([
  z.object({ type: z.literal("service_account"), client_email: z.string(), private_key: z.string() }),
  z.object({ installed: z.object({ client_id: z.string(), client_secret: z.string() }) }),
]);

const savedSignIn = z.object({ version: z.literal(1), refreshToken: z.string() });
export type SavedSignIn = z.output<typeof savedSignIn>;

export function signInPath({ dataDir }: DriveAccess): string {
  return join(dataDir, "drive-sign-in.json");
}

async function readJson<T>(path: string, shape: z.ZodType<T>): Promise<T | undefined> {
  try {
    return shape.parse(JSON.parse(new TextDecoder().decode(await readFile(path))));
  } catch {
    // A parser's message would quote the key.
    return undefined;
  }
}

export function redirected(url: string | URL, base: string | undefined): string {
  const { href, pathname, search } = new URL(url);
  return base ? `${base.replace(/\/+$/, "")}${pathname}${search}` : href;
}

/** `needsSignIn` is true of an OAuth client, and false of a service account. */
export async function accountFromKey({ settings, dir }: DriveAccess): Promise<Account & { needsSignIn: boolean }> {
  const google = await loadOptional("Google Drive", "@googleapis/drive@22", () => import("@googleapis/drive"));
  const key = await readJson(resolve(dir, settings.key_file), keyFile);
  if (!key) {
    const message = `${settings.key_file} is missing, or is not a key file for Google Drive.`;
    throw new TeamError("drive_key_invalid", message, {
      hint: 'In the Google Cloud console, download the JSON of an OAuth client of the type "Desktop app", or of a service account\'s key.',
    });
  }
  const client =
    "installed" in key
      ? new google.auth.OAuth2({ clientId: key.installed.client_id, clientSecret: key.installed.client_secret })
      : new google.auth.JWT({ email: key.client_email, key: key.private_key, scopes: [SCOPE] });
  // The library has no setting for a service account's token address, so `url` is applied where every request passes.
  const send = client.transporter.request.bind(client.transporter);
  client.transporter.request = (options = {}) => send({ ...options, url: redirected(options.url ?? "", settings.url) });
  return { client, api: google.drive({ version: "v3", auth: client, retry: false }), needsSignIn: "installed" in key };
}

export async function openAccount(access: DriveAccess): Promise<Account> {
  const account = await accountFromKey(access);
  if (!account.needsSignIn) return account;
  const saved = await readJson(signInPath(access), savedSignIn);
  if (!saved) {
    throw new TeamError("drive_sign_in_needed", `${access.agent} is not signed in to Google Drive.`, {
      hint: `Run: a2a-team login ${access.agent}`,
    });
  }
  account.client.setCredentials({ refresh_token: saved.refreshToken });
  return account;
}
