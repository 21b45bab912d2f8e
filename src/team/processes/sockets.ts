/**
 * Connections travel between processes as bare handles, as they do in Node's cluster. A `Socket` would begin to read
 * wherever it arrived, and what one process has read is lost to the next.
 */

import type { SendHandle } from "node:child_process";
import { Socket, type SocketConstructorOpts } from "node:net";

export type Handle = SendHandle & { close(): void; readStop(): void };

/** A connection from which this process reads nothing. */
export interface Connection {
  handle: Handle;
  /** Lets go of it. It stays open in a process to which it has been sent. */
  release(): void;
}

export function connectionOf(socket: Socket): Connection {
  const handle = (socket.pause() as unknown as { _handle: Handle })._handle;
  handle.readStop();
  return { handle, release: () => socket.destroy() };
}

export function socketOf(handle: Handle, allowHalfOpen: boolean): Socket {
  return new Socket({ handle, allowHalfOpen, readable: true, writable: true } as SocketConstructorOpts).setNoDelay();
}
