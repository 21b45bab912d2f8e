import { Client, ProtocolError, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { messageOf, TeamError } from "../../core/errors.ts";
import { packageVersion } from "../../core/installation.ts";
import type { JsonObject } from "../../core/json.ts";
import type { ToolDefinition } from "../../core/model.ts";
import { abortable, ignore, MAX_TIMER_MS } from "../../core/waiting.ts";
import { type McpResult, resultOf } from "./result.ts";
import type { McpSettings } from "./settings.ts";

const KEPT_STDERR_CHARS = 500;

/** `idempotent` is the server's own word that a second call with the same input has no further effect. */
type McpTool = ToolDefinition & { idempotent: boolean };

/** One MCP server, connected on first use and again after it has gone away. All of an agent's tasks share it. */
export class McpConnection {
  readonly name: string;
  readonly #settings: McpSettings;
  readonly #dir: string;
  readonly #timeout: number;
  #current: { client: Client; ready: Promise<void> } | undefined;
  #stderr = "";

  constructor(name: string, settings: McpSettings, dir: string) {
    this.name = name;
    this.#settings = settings;
    this.#dir = dir;
    this.#timeout = settings.timeout || MAX_TIMER_MS;
  }

  /** Throws `mcp_failed`. */
  async tools(signal: AbortSignal): Promise<McpTool[]> {
    const list = (client: Client) => client.listTools(undefined, { signal, timeout: this.#timeout });
    const wasConnected = this.#current !== undefined;
    // A server that restarted has forgotten the session, and listing is safe to repeat.
    const { tools } = await this.#use(list, signal).catch((error: unknown) =>
      wasConnected ? this.#use(list, signal) : Promise.reject(error),
    );
    const names = tools.map(({ name }) => name);
    const wanted = this.#settings.tools ?? names;
    const absent = wanted.find((name) => !names.includes(name));
    if (absent) {
      throw new TeamError("mcp_failed", `The MCP server ${this.name} has no tool "${absent}".`, {
        hint: `Correct mcp.${this.name}.tools. The server has: ${names.join(", ")}.`,
      });
    }
    return tools
      .filter(({ name }) => wanted.includes(name))
      .map(({ name, description = "", inputSchema, annotations }) => ({
        ...{ name, description, input: inputSchema as JsonObject },
        idempotent: annotations?.readOnlyHint === true || annotations?.idempotentHint === true,
      }));
  }

  /** Never repeated, since a call that broke off may have had its effect. Throws `mcp_failed`. */
  call(name: string, input: JsonObject, signal: AbortSignal): Promise<McpResult> {
    const send = (client: Client): Promise<McpResult> =>
      client
        .callTool({ name, arguments: input }, { signal, timeout: this.#timeout })
        .then(resultOf, (error: unknown) =>
          error instanceof ProtocolError ? { text: `Error: ${error.message}`, files: [] } : Promise.reject(error),
        );
    return this.#use(send, signal);
  }

  async close(): Promise<void> {
    const client = this.#current?.client;
    this.#current = undefined;
    await client?.close();
  }

  async #use<T>(request: (client: Client) => Promise<T>, signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    this.#current ??= this.#connect();
    const current = this.#current;
    let connected = false;
    try {
      await abortable(current.ready, signal);
      connected = true;
      return await request(current.client);
    } catch (error) {
      signal.throwIfAborted();
      // One slow call is no reason to cut off the others that share the connection.
      const slow = connected && /timed out/i.test(messageOf(error));
      if (!slow && this.#current === current) await this.close().catch(ignore);
      const said = [messageOf(error).slice(0, 300), this.#stderr.trim()].filter(Boolean).join("\n");
      throw new TeamError("mcp_failed", `The MCP server ${this.name} failed: ${said}`, {
        hint: `Check mcp.${this.name} in the team file.`,
        uncertain: connected,
      });
    }
  }

  #connect(): { client: Client; ready: Promise<void> } {
    // On stdio the probe for the newest protocol would start the user's program a second time.
    const options = this.#settings.url ? { versionNegotiation: { mode: "auto" as const } } : {};
    const client = new Client({ name: "a2a-team", version: packageVersion() }, options);
    client.onclose = () => {
      if (this.#current?.client === client) this.#current = undefined;
    };
    return { client, ready: client.connect(this.#transport(), { timeout: Math.max(this.#timeout, 30_000) }) };
  }

  #transport(): Transport {
    const { url, headers, command = "", args, env } = this.#settings;
    if (url) return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
    const transport = new StdioClientTransport({ command, args, env, cwd: this.#dir, stderr: "pipe" });
    this.#stderr = "";
    transport.stderr?.on("data", (chunk: Buffer) => {
      this.#stderr = `${this.#stderr}${chunk}`.slice(-KEPT_STDERR_CHARS);
    });
    return transport;
  }
}
