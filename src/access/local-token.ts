/** The tokens with which the account that started a team gets in where the system cannot vouch for it. */

import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { TeamFile } from "../config/team-file.ts";
import { createPrivateFile, replacePrivateFile } from "./private-file.ts";

type Home = Pick<TeamFile, "stateDir">;

function newToken(): string {
  return randomBytes(32).toString("hex");
}

function read(path: string): string | undefined {
  return (existsSync(path) && readFileSync(path, "utf8").trim()) || undefined;
}

export function localToken({ stateDir }: Home): string | undefined {
  return read(join(stateDir, "token"));
}

export function createLocalToken(home: Home): void {
  if (!localToken(home)) createPrivateFile(join(home.stateDir, "token"), newToken());
}

export function consoleToken({ stateDir }: Home): string | undefined {
  return read(join(stateDir, "console-token"));
}

/** An open tab sends its token to whoever takes the port next, so a browser gets one that ends with this console. */
export function renewConsoleToken({ stateDir }: Home): string {
  const token = `console-${newToken()}`;
  replacePrivateFile(join(stateDir, "console-token"), token);
  return token;
}
