/** MCP on a program's standard streams. The SDK's transport ends only the program itself, and closes at a large reply. */

import { once } from "node:events";
import {
  deserializeMessage,
  type JSONRPCMessage,
  ProtocolErrorCode,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { ignore } from "../../core/waiting.ts";
import { type ProcessGroup, startGroup } from "./process-group.ts";
import { MAX_REPLY_BYTES, TOO_LARGE } from "./result.ts";
import type { McpSettings } from "./settings.ts";

const NEWLINE = 10;
const KEPT_STDERR_CHARS = 500;
/** A reply has only `jsonrpc` and `id` beside its one large member, so its id is this near to one of its ends. */
const END_BYTES = 200;
const ID_AT_START =
  /^\s*\{(?:\s*"jsonrpc"\s*:\s*"2\.0"\s*,)?\s*"id"\s*:\s*(\d+)\s*,(?:\s*"jsonrpc"\s*:\s*"2\.0"\s*,)?\s*"(?:result|error)"/;
const ID_AT_END = /,\s*"id"\s*:\s*(\d+)\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$/;

/** One line as it arrives. Of one that is too large, only the two ends are kept. */
class Line {
  #pieces: Buffer[] = [];
  #bytes = 0;

  add(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#bytes += piece.length;
    if (this.#bytes <= MAX_REPLY_BYTES) return;
    const kept = Buffer.concat(this.#pieces);
    this.#pieces = [kept.subarray(0, END_BYTES), kept.subarray(-END_BYTES)];
  }

  /** Undefined for what is no message, such as the banner that `npm run` prints. */
  message(): JSONRPCMessage | undefined {
    const text = Buffer.concat(this.#pieces).toString();
    if (this.#bytes > MAX_REPLY_BYTES) {
      const id = (ID_AT_START.exec(text) ?? ID_AT_END.exec(text))?.[1];
      const error = { code: ProtocolErrorCode.InternalError, message: TOO_LARGE };
      return id === undefined ? undefined : { jsonrpc: "2.0", id: Number(id), error };
    }
    try {
      return deserializeMessage(text);
    } catch {
      return undefined;
    }
  }
}

export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The last that the program wrote to its standard error. */
  stderrTail = "";
  readonly #settings: McpSettings;
  readonly #dir: string;
  #group: ProcessGroup | undefined;
  #line = new Line();

  constructor(settings: McpSettings, dir: string) {
    this.#settings = settings;
    this.#dir = dir;
  }

  async start(): Promise<void> {
    const { command = "", args = [], env } = this.#settings;
    this.#group = startGroup(command, args, { cwd: this.#dir, env: { ...getDefaultEnvironment(), ...env } });
    const { leader } = this.#group;
    // A program that has gone shows as a closed connection.
    leader.on("error", ignore).stdin.on("error", ignore);
    leader.stdout.on("data", (chunk: Buffer) => this.#read(chunk));
    leader.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderrTail = `${this.stderrTail}${text}`.slice(-KEPT_STDERR_CHARS);
    });
    await once(leader, "spawn");
    leader.once("close", () => this.onclose?.());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#group?.leader.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    await this.#group?.stop();
  }

  #read(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#line.add(chunk.subarray(start, end));
      const message = this.#line.message();
      [this.#line, start] = [new Line(), end + 1];
      if (message) this.onmessage?.(message);
    }
    this.#line.add(chunk.subarray(start));
  }
}
