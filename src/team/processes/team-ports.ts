import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import { allOrFirstError, PRIVATE_ADDRESS } from "./host.ts";
import { Port } from "./port.ts";
import type { Protocol } from "./process-messages.ts";

/** Which agent a port leads to. */
export interface Route {
  agent: string;
  protocol: Protocol;
  port: Port;
}

/** The ports that a team holds, by their addresses. One may pass from an agent to another, and stays open meanwhile. */
export class TeamPorts {
  readonly #open = new Map<string, Port>();

  /** A route for each port that this team needs. Those that are not open yet are opened. */
  async routesOf(team: TeamFile, isPrivate: boolean): Promise<Route[]> {
    const routes: Route[] = [];
    const opening: Promise<void>[] = [];
    for (const [agent, settings] of team.agents) {
      if (!isServed(settings)) continue;
      for (const protocol of ["http", "grpc"] as const) {
        const number = protocol === "http" ? settings.port : settings.grpc_port;
        if (!number || (isPrivate && protocol === "grpc")) continue;
        const key = isPrivate ? agent : `${settings.host} ${number}`;
        const port = this.#open.get(key) ?? new Port();
        const address = isPrivate ? PRIVATE_ADDRESS : { host: settings.host, port: number };
        const [what, setting] = protocol === "http" ? [agent] : [`${agent}'s gRPC`, `agents.${agent}.grpc_port`];
        if (!this.#open.has(key)) opening.push(port.open(what, address, setting));
        this.#open.set(key, port);
        routes.push({ agent, protocol, port });
      }
    }
    await allOrFirstError(opening);
    return routes;
  }

  closeAllBut(routes: readonly Route[]): void {
    for (const [key, port] of this.#open) {
      if (routes.some((route) => route.port === port)) continue;
      port.close();
      this.#open.delete(key);
    }
  }
}
