/** Which account holds the other end of a loopback connection. Linux says so in its tables of TCP sockets. */

import { accessSync, constants, readFileSync } from "node:fs";
import { open } from "node:fs/promises";
import type { Socket } from "node:net";
import { endianness } from "node:os";

const IPV4_TABLE = "/proc/net/tcp";
const IPV6_TABLE = "/proc/net/tcp6";
/** Both addresses, and the uid. A closed socket has inode 0 and is left out, since it shows uid 0 whoever held it. */
const OPEN_SOCKET = /^ *\d+: (\S+ \S+) \S+ \S+ \S+ \S+ +(\d+) +-?\d+ [1-9]/gm;
/** A table that changes while it is read may skip a row. */
const MAX_LOOKS = 3;

/** Inside a user namespace, every account from outside it shows as one uid, which then names nobody. */
function isUidShared(): boolean {
  const isOverflow = process.geteuid?.() === Number(readFileSync("/proc/sys/kernel/overflowuid", "utf8"));
  return isOverflow && !readFileSync("/proc/self/uid_map", "utf8").includes("4294967295");
}

function hasUsableTables(): boolean {
  try {
    accessSync(IPV4_TABLE, constants.R_OK);
    return !isUidShared();
  } catch {
    return false;
  }
}

let isUsable: boolean | undefined;

export function systemNamesSocketOwners(): boolean {
  isUsable ??= hasUsableTables();
  return isUsable;
}

/** The uid of each open socket, by its two addresses. */
type Table = Map<string, number>;

async function readTable(path: string): Promise<Table> {
  // One read gives at most a page, and costs a turn of the event loop. Smaller buffers are all filled in one `readv`.
  const space = Buffer.allocUnsafe(256 * 2048);
  const buffers = Array.from({ length: 256 }, (_, index) => space.subarray(index * 2048, (index + 1) * 2048));
  const table: Table = new Map();
  const file = await open(path);
  try {
    for (let unfinished = ""; ; ) {
      const { bytesRead } = await file.readv(buffers);
      if (bytesRead === 0) return table;
      const text = unfinished + space.toString("latin1", 0, bytesRead);
      const end = text.lastIndexOf("\n") + 1;
      for (const [, pair = "", uid] of text.slice(0, end).matchAll(OPEN_SOCKET)) table.set(pair, Number(uid));
      unfinished = text.slice(end);
    }
  } finally {
    await file.close();
  }
}

/** Connections that arrive during one read all share the next, so a burst of them costs two. */
function tableReader(path: string): () => Promise<Table> {
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<Table> | undefined;
  return () => {
    next ??= last.then(() => {
      next = undefined;
      return readTable(path).catch((): Table => new Map());
    });
    last = next;
    return next;
  };
}

const ipv4Table = tableReader(IPV4_TABLE);
const ipv6Table = tableReader(IPV6_TABLE);

/** The 16 bytes of a loopback address, with IPv4 in its mapped form. */
function loopbackBytes(address = ""): number[] | undefined {
  if (address === "::1") return [...Array<number>(15).fill(0), 1];
  const ipv4 = /^(?:::ffff:)?(127\.[\d.]+)$/.exec(address)?.[1];
  return ipv4 ? [...Array<number>(10).fill(0), 255, 255, ...ipv4.split(".").map(Number)] : undefined;
}

/** As the tables write it: 32-bit words in the machine's byte order, and then the port. */
function written(address: number[], port = 0): string {
  const words = endianness() === "LE" ? Buffer.from(address).swap32() : Buffer.from(address);
  return `${words.toString("hex")}:${port.toString(16).padStart(4, "0")}`.toUpperCase();
}

async function peerUid(socket: Socket): Promise<number | undefined> {
  const [theirs, ours] = [loopbackBytes(socket.remoteAddress), loopbackBytes(socket.localAddress)];
  if (!theirs || !ours) return undefined;
  const pair = (from: number): string =>
    `${written(theirs.slice(from), socket.remotePort)} ${written(ours.slice(from), socket.localPort)}`;
  const [ipv4Pair, ipv6Pair] = [socket.remoteAddress === "::1" ? undefined : pair(12), pair(0)];
  for (let looks = 0; looks < MAX_LOOKS; looks += 1) {
    // A client with an IPv6 socket, as Java's are, is in the IPv6 table even when it calls an IPv4 address.
    const uid = (ipv4Pair ? (await ipv4Table()).get(ipv4Pair) : undefined) ?? (await ipv6Table()).get(ipv6Pair);
    // Once the connection has ended, its addresses may be another's.
    if (socket.destroyed) return undefined;
    if (uid !== undefined) return uid;
  }
  return undefined;
}

const answers = new WeakMap<Socket, Promise<boolean>>();

/** Whether this process's own account holds the other end. False whenever the system does not say so. */
export function isFromOwnAccount(socket: Socket): Promise<boolean> {
  let answer = answers.get(socket);
  if (!answer) {
    answer = systemNamesSocketOwners()
      ? peerUid(socket).then((uid) => uid !== undefined && uid === process.geteuid?.())
      : Promise.resolve(false);
    answers.set(socket, answer);
  }
  return answer;
}
