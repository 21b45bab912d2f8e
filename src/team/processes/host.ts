import { type Address, listen } from "../../server/http/listen.ts";
import { type RunningAgent, type StartOptions, startAgent } from "../agent/start-agent.ts";
import type { Share } from "../slices.ts";

/** Where one agent runs. Its port is bound first, since every share holds the addresses of its peers. */
export interface Host {
  readonly port: number;
  /** The running agent, when it is in this process. */
  readonly agent?: RunningAgent | undefined;
  start(share: Share): Promise<void>;
  stop(drainMs: number): Promise<void>;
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

export async function hostInProcess(name: string, address: Address, options: StartOptions): Promise<Host> {
  const listener = await listen(name, address);
  let agent: RunningAgent | undefined;
  return {
    port: listener.port,
    get agent() {
      return agent;
    },
    async start(share) {
      agent = await startAgent(share, options);
      listener.serve(agent.app);
    },
    async stop(drainMs) {
      if (agent) listener.serve(draining(agent));
      await agent?.stop(drainMs, () => listener.close());
      if (!agent) await listener.close();
    },
  };
}
