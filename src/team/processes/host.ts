import { type Address, bind, type HttpService, listen } from "../../server/http/listen.ts";
import { prepareAgent, type RunningAgent, type StartOptions } from "../agent/start-agent.ts";
import type { Share } from "../slices.ts";

export const PRIVATE_ADDRESS: Address = { host: "127.0.0.1", port: 0 };

/** For the answers of the tasks that have just ended to go out. */
const FLUSH_MS = 1000;

/** One agent in this process. Its port is bound first, since every share holds the addresses of its peers. */
export interface Host {
  readonly port: number;
  readonly agent?: RunningAgent | undefined;
  start(share: Share): Promise<void>;
  stop(drainMs: number, finishMs?: number): Promise<void>;
}

/** Like Promise.all, but it fails only once all have settled, so that none is left running unseen. */
export async function allOrFirstError(work: Promise<unknown>[]): Promise<void> {
  const failed = (await Promise.allSettled(work)).find((outcome) => outcome.status === "rejected");
  if (failed) throw failed.reason;
}

/** A load balancer stops sending to a replica whose health fails. Whatever still arrives is stored as ever. */
function draining({ app }: RunningAgent): Pick<RunningAgent["app"], "fetch"> {
  return {
    fetch: (request, env) =>
      ["GET", "HEAD"].includes(request.method) && new URL(request.url).pathname.endsWith("/health")
        ? Response.json({ status: "draining" }, { status: 503 })
        : app.fetch(request, env),
  };
}

/** Drains an agent that nothing takes over from. Its store closes under no request. */
export async function stopServing(
  agent: RunningAgent | undefined,
  http: HttpService,
  drainMs: number,
  finishMs?: number,
): Promise<void> {
  if (agent) http.serve(draining(agent));
  await agent?.drain(drainMs, finishMs);
  if (drainMs > 0) await http.connections.answered(AbortSignal.timeout(FLUSH_MS));
  await http.close();
  await agent?.close();
}

export async function hostInProcess(name: string, address: Address, options: StartOptions): Promise<Host> {
  const http = await listen(name, address);
  let agent: RunningAgent | undefined;
  return {
    port: http.port,
    get agent() {
      return agent;
    },
    async start(share) {
      const { host, grpc_port: port } = share.slice.settings;
      agent = await prepareAgent(share, options);
      if (agent.grpc && port)
        await bind(agent.grpc.server, `${name}'s gRPC`, { host, port }, `agents.${name}.grpc_port`);
      await agent.begin();
      http.serve(agent.app);
    },
    stop: (drainMs, finishMs) => stopServing(agent, http, drainMs, finishMs),
  };
}
