/** Team files of one folder that have one `name`. They share its `.env`, and all that is kept under that name. */

import type { Problem } from "../core/schema/problem.ts";
import type { TeamFile } from "./team-file.ts";
import { outlinesBeside } from "./team-outlines.ts";
import { substitute } from "./variables.ts";

type Team = Pick<TeamFile, "path" | "variables" | "settings">;
type Namesake = { file: string; store?: unknown; queue?: unknown };

export function namesakesOf({ path, variables, settings }: Team): Namesake[] {
  const [, ...others] = outlinesBeside(path);
  return others.flatMap(({ file, written: { name, store, queue } }) => {
    const read = substitute({ name, store, queue }, variables, () => {}) as Record<string, unknown>;
    return read.name === settings.name ? [{ ...read, file }] : [];
  });
}

/** The database that an address leads to, whatever its login, its TLS settings and its spelling. */
function databaseOf(address: unknown): string | undefined {
  if (typeof address !== "string" || !address.includes("://")) return undefined;
  const url = URL.parse(address);
  if (!url) return address;
  const isRedis = url.protocol.startsWith("redis");
  const host = (url.searchParams.get("host") ?? url.hostname).toLowerCase();
  const port = url.searchParams.get("port") ?? (url.port || (isRedis ? "6379" : "5432"));
  const database = url.pathname.slice(1) || (isRedis ? "0" : url.username);
  return [host.replace(/^(127\.0\.0\.1|\[::1\]|)$/, "localhost"), port, database].join(" ");
}

/** A database keeps runs and queues under the team's name, so two such teams would take up each other's tasks. */
export function sharedRunsProblems(team: Team): Problem[] {
  const shared = (["store", "queue"] as const).filter((key) => team.settings[key]);
  if (shared.length === 0) return [];
  return namesakesOf(team).flatMap((other) => {
    const key = shared.find((setting) => databaseOf(other[setting]) === databaseOf(team.settings[setting]));
    const message = `${other.file} has this name and this ${key} too, so the two teams would share their runs. Give one of them another name, which starts with no runs, or another ${key}. If ${other.file} is only a copy, move it out of this folder`;
    return key ? [{ path: ["name"], message }] : [];
  });
}
