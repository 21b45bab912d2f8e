/** For commands that hand something to an agent over plain HTTP, whether or not the team is up. */

import type { TeamFile } from "../config/team-file.ts";
import { sleep } from "../core/waiting.ts";
import { exchange } from "../team/client/exchange.ts";
import { statusOf, trustAt } from "../team/client/operator.ts";
import type { RunningTeam } from "../team/start-team.ts";
import { type Credentials, locate } from "./reach.ts";

const LOOK_MS = 200;

interface Posting {
  path: string;
  body: unknown;
  headers?: Record<string, string> | undefined;
}

/** Looks twice, since work may pass to an agent that was just looked at. */
async function untilAtRest(team: TeamFile, { hosts, addresses }: RunningTeam): Promise<void> {
  for (let quietLooks = 0; quietLooks < 2; ) {
    await sleep(LOOK_MS);
    const states = await Promise.all([...hosts.keys()].map((name) => statusOf(team, name, addresses.get(name) ?? "")));
    quietLooks = states.some(({ queue }) => queue?.active) ? 0 : quietLooks + 1;
  }
}

/** Gives the answer's JSON, or throws its error. A team that is down is started for it, and does the work that follows. */
export async function post<Answer>(
  team: TeamFile,
  name: string,
  credentials: Credentials,
  { path, body, headers }: Posting,
): Promise<Answer> {
  const { url, token, running } = await locate(team, name, credentials);
  try {
    const answer = await exchange<Answer>({ url, token, ...trustAt(team, name, url) }, path, body, headers);
    if (running) await untilAtRest(team, running);
    return answer;
  } finally {
    await running?.stop();
  }
}
