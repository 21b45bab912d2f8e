import { type Address, listen } from "../server/listen.ts";
import type { Share } from "./slices.ts";
import { type RunningAgent, type StartOptions, startAgent } from "./start-agent.ts";

/** Where one agent runs. Its port is bound first, since every share holds the addresses of its peers. */
export interface Host {
  readonly port: number;
  /** How often its process has been started again. */
  readonly restarts: number;
  start(share: Share): Promise<void>;
  stop(drainMs: number): Promise<void>;
}

export async function hostInProcess(name: string, address: Address, options: StartOptions): Promise<Host> {
  const listener = await listen(name, address);
  let agent: RunningAgent | undefined;
  return {
    port: listener.port,
    restarts: 0,
    async start(share) {
      agent = await startAgent(share, options);
      listener.serve(agent.app);
    },
    async stop(drainMs) {
      await agent?.stop(drainMs, () => listener.close());
      if (!agent) await listener.close();
    },
  };
}
