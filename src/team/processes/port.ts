import { createServer, type Server } from "node:net";
import { type Address, BACKLOG, bind } from "../../server/http/listen.ts";
import type { Protocol } from "./process-messages.ts";
import { type Connection, connectionOf } from "./sockets.ts";

/** One of an agent's processes, as a port sees it. */
export interface Taker {
  /** It has `failed` from a restart that went wrong until one goes right. */
  readonly state: "starting" | "ready" | "failed";
  /** Resolves once the process has the connection, or has ended. */
  take(connection: Connection, protocol: Protocol): Promise<void>;
}

/** A listening socket, which outlives the processes that serve it. While none is ready, connections wait. */
export class Port {
  number = 0;
  readonly #server: Server = createServer({ pauseOnConnect: true }, (socket) => this.add(connectionOf(socket)));
  readonly #waiting: Connection[] = [];
  /** Each is offered one connection at a time, so that a frozen one holds up only one. */
  readonly #busy = new Set<Taker>();
  #takers: Taker[] = [];
  #protocol: Protocol = "http";

  async open(what: string, address: Address, setting?: string): Promise<void> {
    this.number = await bind(this.#server, what, address, setting);
  }

  serveWith(takers: readonly Taker[], protocol: Protocol): void {
    this.#takers = [...takers];
    this.#protocol = protocol;
    this.offer();
  }

  add(connection: Connection): void {
    if (this.#waiting.length >= BACKLOG || !this.#server.listening) connection.release();
    else this.#waiting.push(connection);
    this.offer();
  }

  /** Gives waiting connections to the processes that are free, in turn. */
  offer(): void {
    if (this.#takers.length > 0 && this.#takers.every(({ state }) => state === "failed")) this.#refuseWaiting();
    for (const taker of this.#takers.filter((one) => one.state === "ready" && !this.#busy.has(one))) {
      const connection = this.#waiting.shift();
      if (!connection) return;
      this.#takers = [...this.#takers.filter((other) => other !== taker), taker];
      this.#busy.add(taker);
      void taker.take(connection, this.#protocol).then(() => {
        connection.release();
        this.#busy.delete(taker);
        this.offer();
      });
    }
  }

  close(): void {
    this.#server.close();
    this.#refuseWaiting();
  }

  #refuseWaiting(): void {
    for (const connection of this.#waiting.splice(0)) connection.release();
  }
}
