import type { ChildProcess } from "node:child_process";
import cluster from "node:cluster";
import { packagePath } from "../../core/modules/installation.ts";
import type { Address } from "../../server/http/listen.ts";
import { allOrFirstError, type Host } from "./host.ts";
import { hostInChild, type Launch, type SupervisorOptions } from "./supervisor.ts";

/**
 * Node's cluster offers a worker one connection at a time, and keeps it open for good if the worker dies without
 * taking it, as a frozen one does. Once it is closed, the client knows to try again.
 */
function closeUntakenConnection(child: ChildProcess): void {
  const send = child.send.bind(child);
  let offered: { close(): void } | undefined;
  child.send = (message: { act?: string }, ...rest: unknown[]): boolean => {
    if (message.act === "newconn") offered = rest[0] as typeof offered;
    return Reflect.apply(send, child, [message, ...rest]);
  };
  // This runs before the cluster's own listener, which offers the next one.
  child.prependListener("internalMessage", (reply: { accepted?: boolean }) => {
    if (reply.accepted !== undefined) offered = undefined;
  });
  child.once("exit", () => offered?.close());
}

/** Node's cluster hands each connection on the shared port to the next replica that is ready for one. */
const launchInCluster: Launch = (name, env) => {
  cluster.setupPrimary({ exec: packagePath("dist/agent-process.js"), args: [name], execArgv: [], silent: true });
  // A worker inherits every variable that is not unset here.
  const unset = Object.fromEntries(Object.keys(process.env).map((variable) => [variable, undefined]));
  // The supervisor hears of a worker's end from its process.
  const child = cluster.fork({ ...unset, ...env }).on("error", () => {}).process;
  closeUntakenConnection(child);
  return child;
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
