/** Connections on which nothing is sent until the other end has proved whose port it is. */

import { once } from "node:events";
import { Agent, type ClientRequestArgs, type IncomingMessage, request } from "node:http";
import { connect, type NetConnectOpts, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { newId } from "../../core/ids.ts";
import { ignore } from "../../core/waiting.ts";
import { addressProofTest, PROOF_PATH } from "../address-proof.ts";
import { IdleTimeout } from "./failures.ts";

const MAX_PROOF_CHARS = 1000;

export interface Challenge {
  /** The public keys of which the port's holder must have one. */
  keys: readonly string[];
  signal: AbortSignal;
}

type Options = ClientRequestArgs & { challenge?: Challenge | undefined };

/** Whether this answer to the nonce is signed with one of the keys, for the connection that it came on. */
export async function isProof(response: IncomingMessage, nonce: string, keys: readonly string[]): Promise<boolean> {
  const holds = addressProofTest(nonce, response.socket, keys);
  let proof = "";
  for await (const chunk of response.setEncoding("latin1")) {
    proof += chunk;
    if (proof.length > MAX_PROOF_CHARS) return false;
  }
  return holds(proof);
}

async function demandProof(
  socket: Socket,
  { host, port, timeout }: Options,
  { keys, signal }: Challenge,
): Promise<void> {
  const nonce = newId();
  const headers = { connection: "keep-alive" };
  const asking = request({ host, port, path: `${PROOF_PATH}/${nonce}`, headers, createConnection: () => socket });
  // An error that comes during the answer shows where that is read.
  asking.on("error", ignore);
  const onSilence = (): void => void asking.destroy(new IdleTimeout(timeout ?? 0));
  const onAbort = (): void => void asking.destroy(signal.reason);
  socket.once("timeout", onSilence);
  signal.addEventListener("abort", onAbort);
  try {
    signal.throwIfAborted();
    // A request lets go of its socket as it closes.
    const closed = new Promise((resolve) => asking.once("close", resolve));
    const [response] = (await once(asking.end(), "response")) as [IncomingMessage];
    if (!(await isProof(response, nonce, keys))) throw new Error("what answers at its port does not have its key");
    await closed;
    if (!socket.writable) throw new Error("it closed the connection");
  } finally {
    socket.off("timeout", onSilence);
    signal.removeEventListener("abort", onAbort);
  }
}

/** A request with a `challenge` gets only a connection that has met it. That costs one round trip for each new one. */
export class ProvingAgent extends Agent {
  override getName(options: Options = {}): string {
    return super.getName(options) + (options.challenge?.keys.join() ?? "");
  }

  override createConnection(
    options: Options,
    done?: (error: Error | null, socket: Duplex) => void,
  ): Duplex | undefined {
    const { challenge } = options;
    const socket = connect(options as NetConnectOpts);
    if (!challenge) return socket;
    demandProof(socket, options, challenge).then(
      () => done?.(null, socket),
      (error: Error) => done?.(error, socket.destroy()),
    );
    return undefined;
  }
}
