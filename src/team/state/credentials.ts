import { rememberKey } from "../../access/keys.ts";
import { createLocalToken } from "../../access/local-token.ts";
import { ifWritable } from "../../access/private-file.ts";
import { anonymousOf } from "../../config/access-settings.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";

/** Readies the state folder for a start: the local token, and a record of the keys that will sign. */
export function prepareCredentials(team: TeamFile): void {
  if (anonymousOf(team.settings) === "local") ifWritable(() => createLocalToken(team));
  for (const [name, agent] of team.agents) if (isServed(agent)) rememberKey(team, name);
}
