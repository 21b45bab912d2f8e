import cluster from "node:cluster";
import { packagePath } from "../core/installation.ts";
import type { Address } from "../server/listen.ts";
import { allOrFirstError, type Host } from "./host.ts";
import { hostInChild, type Launch, type SupervisorOptions } from "./supervisor.ts";

/** Node's cluster hands each connection on the shared port to the next replica that is ready for one. */
const launchInCluster: Launch = (name, env) => {
  cluster.setupPrimary({ exec: packagePath("dist/agent-process.js"), args: [name], execArgv: [], silent: true });
  // A worker inherits every variable that is not unset here.
  const unset = Object.fromEntries(Object.keys(process.env).map((variable) => [variable, undefined]));
  // The supervisor hears of a worker's end from its process.
  return cluster.fork({ ...unset, ...env }).on("error", () => {}).process;
};

/** Several processes of one agent on one port, each restarted by itself. */
export async function hostReplicas(
  name: string,
  address: Address,
  options: SupervisorOptions,
  count: number,
): Promise<Host> {
  const replicas: Host[] = [];
  const stop = (drainMs: number): Promise<void> => allOrFirstError(replicas.map((replica) => replica.stop(drainMs)));
  const add = async (): Promise<void> => {
    replicas.push(await hostInChild(name, address, options, launchInCluster));
  };
  try {
    await allOrFirstError(Array.from({ length: count }, add));
  } catch (error) {
    await stop(0);
    throw error;
  }
  return {
    port: address.port,
    start: (share) => allOrFirstError(replicas.map((replica) => replica.start(share))),
    stop,
  };
}
