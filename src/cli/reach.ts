import type { Connection } from "../a2a/client/connection.ts";
import { trustOf } from "../access/tls.ts";
import type { TeamFile } from "../config/team-file.ts";
import { TeamError } from "../core/errors.ts";
import { clientConnection, clientToken } from "../team/client.ts";
import { requireAgent } from "../team/load.ts";
import { isUp } from "../team/operator.ts";
import { addressOf } from "../team/slices.ts";
import { startTeam } from "../team/start-team.ts";

export interface Credentials {
  as?: string | undefined;
  token?: string | undefined;
}

export interface Reach {
  connection: Connection;
  /** Stops the team if it was started for this command. */
  close(): Promise<void>;
}

export function givenToken({ token }: Credentials): string | undefined {
  return token ?? (process.env.A2A_TEAM_TOKEN || undefined);
}

/** The running agent, or else one of a private team that shares the stores and resumes nothing by itself. */
export async function reach(team: TeamFile, name: string, credentials: Credentials): Promise<Reach> {
  const agent = requireAgent(team, name);
  if (!agent.expose) {
    throw new TeamError("usage", `Clients may not call ${name}.`, {
      hint: `Ask ${team.entry}, or set agents.${name}.expose to true.`,
    });
  }
  const token = givenToken(credentials) ?? clientToken(team, credentials.as);
  if (await isUp(team, name, addressOf(agent))) {
    return {
      connection: clientConnection(name, addressOf(agent), true, token, trustOf(team.dir, agent)),
      close: async () => {},
    };
  }
  const running = await startTeam(team, { processes: true, private: true, resume: false, echo: false });
  return {
    connection: clientConnection(name, running.addresses.get(name) ?? "", true, token),
    close: () => running.stop(),
  };
}
