/** Certificates and keys that the team file names by their paths. */

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { TlsOptions } from "../a2a/client/http.ts";
import type { AgentSettings } from "../config/schema.ts";
import { messageOf, TeamError } from "../core/errors.ts";

/** The PEM texts that a server needs. With `ca`, it asks clients for a certificate. */
export interface ServerTls {
  cert: string;
  key: string;
  ca: string | undefined;
}

export function readKeyFile(dir: string, path: string): string {
  try {
    return readFileSync(resolve(dir, path), "utf8");
  } catch (error) {
    throw new TeamError("team_file_invalid", `${path} cannot be read: ${messageOf(error)}.`, {
      hint: "Put the file there, or correct its path, which is relative to the team file.",
    });
  }
}

export function serverTls(dir: string, { tls }: Pick<AgentSettings, "tls">): ServerTls | undefined {
  const read = (path: string): string => readKeyFile(dir, path);
  return tls && { cert: read(tls.cert), key: read(tls.key), ca: tls.client_ca && read(tls.client_ca) };
}

export function clientTls(dir: string, { ca, cert, key }: TlsOptions): TlsOptions | undefined {
  const read = (path: string | undefined): string | undefined => path && readKeyFile(dir, path);
  return ca || cert ? { ca: read(ca), cert: read(cert), key: read(key) } : undefined;
}

/** What a caller needs in order to trust one of the team's own agents. */
export function trustOf(dir: string, agent: Pick<AgentSettings, "tls"> | undefined): TlsOptions | undefined {
  return clientTls(dir, { ca: agent?.tls?.ca });
}
