/** Reads a `postgres://` address as psql does. The driver has its own meaning for each `sslmode`, and never falls back. */

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import pg from "pg";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { ignore } from "../../core/waiting.ts";

const CONNECT_TIMEOUT_MS = 5000;

/** For each `sslmode`, whether to use TLS, in the order of trying. */
const ATTEMPTS = new Map(
  Object.entries({
    disable: [false],
    allow: [false, true],
    prefer: [true, false],
    require: [true],
    "verify-ca": [true],
    "verify-full": [true],
  }),
);

/** Where psql looks for a file that the address does not name, under ~/.postgresql. */
const USUAL_FILES = {
  sslrootcert: "root.crt",
  sslcrl: "root.crl",
  sslcert: "postgresql.crt",
  sslkey: "postgresql.key",
};

const NO_TLS = /does not support SSL/;

/** By Node's code for the fault, or by the server's words. */
const TLS_REMEDIES: [RegExp, string][] = [
  [NO_TLS, "Turn on `ssl` in the server, or write sslmode=disable in the address."],
  [/ALTNAME_INVALID/, "Use a host name that the certificate has, or sslmode=verify-ca, which checks only its signer."],
  [
    /CERT_HAS_EXPIRED|CERT_NOT_YET_VALID|CERT_REVOKED/,
    "Renew the server's certificate, and check this machine's clock.",
  ],
  [
    /SELF_SIGNED|UNABLE_TO_(GET|VERIFY)|CERT_(UNTRUSTED|SIGNATURE)|INVALID_CA/,
    "Add sslrootcert=FILE to the address, with the certificate of the authority that signed the server's.",
  ],
  [
    /client certificate|ERR_O?SSL_/,
    "Check sslcert, sslkey and sslpassword in the address: the client's certificate, its key and the key's password.",
  ],
  [
    /no encryption|SSL off|SSL required/,
    "The server's pg_hba.conf may admit only TLS: write sslmode=require in the address.",
  ],
];

export type Connection = Omit<pg.ClientConfig, "password">;

type Setting = "store" | "queue";

function invalid(setting: Setting, fault: string, hint: string): TeamError {
  return new TeamError("team_file_invalid", `The address in \`${setting}:\` ${fault}.`, { hint });
}

function parameterOf(query: URLSearchParams, name: string): string | undefined {
  return query.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined;
}

function modeOf(query: URLSearchParams): string {
  // `ssl=true` is JDBC's spelling, which psql takes too, and `no-verify` is the driver's.
  if (!query.has("sslmode") && /^(true|1|no-verify)$/.test(query.get("ssl") ?? "")) return "require";
  const usual = parameterOf(query, "sslrootcert") === "system" ? "verify-full" : "prefer";
  return parameterOf(query, "sslmode")?.replace(/^no-verify$/, "require") ?? usual;
}

function tlsOptions(query: URLSearchParams, mode: string, setting: Setting): ConnectionOptions {
  const read = (name: keyof typeof USUAL_FILES): Buffer | undefined => {
    const named = parameterOf(query, name);
    const path = named ?? join(homedir(), ".postgresql", USUAL_FILES[name]);
    try {
      return named || existsSync(path) ? readFileSync(path) : undefined;
    } catch (error) {
      const fault = `needs its ${name}, which cannot be read: ${messageOf(error)}`;
      throw invalid(setting, fault, "Give the file's full path.");
    }
  };
  const system = parameterOf(query, "sslrootcert") === "system";
  const ca = system ? undefined : read("sslrootcert");
  // A public authority signs for anyone, so its signature proves nothing without the host's name.
  if (!ca && mode !== "verify-full" && (system || mode === "verify-ca")) {
    const hint = "Add sslrootcert=FILE with your authority's certificate, or use sslmode=verify-full.";
    throw invalid(setting, `has sslmode=${mode} with no authority of its own to trust`, hint);
  }
  return {
    ca,
    crl: read("sslcrl"),
    cert: read("sslcert"),
    key: read("sslkey"),
    passphrase: query.get("sslpassword") ?? undefined,
    rejectUnauthorized: mode === "verify-full" || ca !== undefined,
    ...(mode !== "verify-full" && { checkServerIdentity: () => undefined }),
  };
}

/** The ways to connect that the address allows, the preferred one first. */
function candidatesOf(address: string, setting: Setting): Connection[] {
  const url = new URL(address);
  const query = new URLSearchParams(url.search);
  const host = query.get("host") || url.hostname || process.env.PGHOST || "";
  const mode = /^(\/|%2f)/i.test(host) ? "disable" : modeOf(query);
  const attempts = ATTEMPTS.get(mode);
  if (!attempts) throw invalid(setting, `has sslmode=${mode}`, `Use one of ${[...ATTEMPTS.keys()].join(", ")}.`);
  // What stays in the address overrides the settings beside it, such as the `options` that BullMQ adds to.
  for (const name of ["ssl", "sslmode", "options", ...Object.keys(USUAL_FILES)]) url.searchParams.delete(name);
  return attempts.map((encrypted) => ({
    connectionString: url.href,
    ssl: encrypted && tlsOptions(query, mode, setting),
    options: query.get("options") ?? undefined,
    enableChannelBinding: query.get("channel_binding") === "require",
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
  }));
}

function tlsRemedy(error: unknown): string | undefined {
  return TLS_REMEDIES.find(([fault]) => fault.test(causeOf(error)))?.[1];
}

/** Node's message holds the address, which callers must not learn; its code does not. */
export function causeOf(error: unknown): string {
  const fromNode = error instanceof Error && !(error instanceof pg.DatabaseError) && "code" in error;
  return fromNode ? String(error.code) : messageOf(error);
}

/** Why the server in `store:` or `queue:` cannot be opened, with the remedy. */
export function openingFailure(address: string, setting: Setting, error: unknown): TeamError {
  if (error instanceof TeamError) return error;
  const refused = error instanceof pg.DatabaseError && !/^(08|53|57)/.test(error.code ?? "");
  const remedy =
    tlsRemedy(error) ??
    (refused &&
      `Check the user, password and database in \`${setting}:\`. The user needs the right to create schemas.`);
  const code = setting === "queue" ? "queue_unavailable" : remedy ? "store_unreadable" : "store_unavailable";
  const cause = causeOf(error);
  const said = /CERT|UNABLE_TO_|INVALID_CA/.test(cause) ? `its certificate is not accepted (${cause})` : cause;
  return new TeamError(code, `The ${setting} at ${new URL(address).host} cannot be opened: ${said}.`, {
    hint: remedy || `Check that PostgreSQL is running, and the address in \`${setting}:\`.`,
    transient: !remedy,
    cause: error,
  });
}

/** The driver's settings for an address, found by connecting once. */
export async function connectionTo(address: string, setting: Setting): Promise<Connection> {
  let failure: unknown;
  for (const config of candidatesOf(address, setting)) {
    const client = new pg.Client(config).on("error", ignore);
    try {
      await client.connect();
      return config;
    } catch (error) {
      // The attempt with TLS says more, unless the server has none.
      const saysMore = config.ssl ? !NO_TLS.test(messageOf(error)) : NO_TLS.test(messageOf(failure));
      if (!failure || saysMore) failure = error;
      // An outage or a wrong password is no reason to give up encryption. 28000 is a refusal by pg_hba.conf.
      if (!tlsRemedy(error) && !hasCode(error, "28000")) break;
    } finally {
      await client.end();
    }
  }
  throw openingFailure(address, setting, failure);
}
