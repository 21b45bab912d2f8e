import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { TLSSocket } from "node:tls";
import { sleep } from "../../core/waiting.ts";

const LOOK_MS = 50;
/** A TLS session cannot move to another process. One that is in use gets this long to be told to close. */
const TLS_IDLE_MS = 5000;

interface Use {
  requests: number;
  /** How much had been read when its last request was answered. More than that is the start of another. */
  answeredBytes: number;
}

/** Knows which of a server's connections are in use, so that its process can leave without cutting a request. */
export class Connections {
  readonly #open = new Map<Socket, Use>();
  /** With the TLS connections that are still being set up. */
  #count = 0;
  /** Set once the process is leaving. */
  #give: ((socket: Socket) => void) | undefined;

  constructor(server: Server, isSecure: boolean) {
    server.on("connection", (socket: Socket) => {
      this.#count += 1;
      socket.once("close", () => {
        this.#count -= 1;
      });
    });
    server.on(isSecure ? "secureConnection" : "connection", (socket: Socket) => {
      this.#open.set(socket, { requests: 0, answeredBytes: 0 });
      socket.once("close", () => this.#open.delete(socket));
    });
    server.prependListener("request", (request: IncomingMessage, response: ServerResponse) => {
      const { socket } = request;
      const use = this.#open.get(socket);
      if (!use) return;
      if (this.#give) response.shouldKeepAlive = false;
      use.requests += 1;
      response.once("close", () => {
        use.requests -= 1;
        if (request.complete) use.answeredBytes = socket.bytesRead;
        if (this.#give && this.#isIdle(socket) && !(socket instanceof TLSSocket)) this.#give(socket);
      });
    });
  }

  /** Resolves once no request is open, or at the signal. */
  async answered(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && [...this.#open.values()].some(({ requests }) => requests > 0)) await sleep(LOOK_MS);
  }

  /**
   * Gives each connection away as it falls idle, until none is left or the signal aborts. Closing one instead would
   * fail the request that its client may be sending at that moment.
   */
  async handOn(give: (socket: Socket) => void, signal: AbortSignal): Promise<void> {
    this.#give = (socket) => {
      this.#open.delete(socket);
      give(socket);
    };
    const closeAt = Date.now() + TLS_IDLE_MS;
    while (!signal.aborted && this.#count > 0) {
      for (const socket of [...this.#open.keys()].filter((one) => this.#isIdle(one))) {
        if (!(socket instanceof TLSSocket)) this.#give(socket);
        else if (Date.now() > closeAt) socket.destroy();
      }
      await sleep(LOOK_MS);
    }
  }

  #isIdle(socket: Socket): boolean {
    const use = this.#open.get(socket);
    return use?.requests === 0 && use.answeredBytes === socket.bytesRead && socket.writable;
  }
}
