import {
  Client,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
} from "@modelcontextprotocol/client";
import { messageOf, TeamError } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import type { ToolDefinition } from "../../core/model/model.ts";
import { packageVersion } from "../../core/modules/installation.ts";
import type { ActionKind, Risk } from "../../core/policy/action.ts";
import { abortable, ignore, MAX_TIMER_MS } from "../../core/waiting.ts";
import { type McpResult, resultOf } from "./result.ts";
import type { McpSettings } from "./settings.ts";
import { StdioTransport } from "./stdio-transport.ts";

/** `idempotent` and `risk` are what the server claims. An idempotent call has no further effect when it is repeated. */
type McpTool = ToolDefinition & { idempotent: boolean; risk?: Risk };

/** A tool that only adds may still send a mail, so it is reversible only if it also stays in a closed world. */
function claimedRisk({ readOnlyHint, destructiveHint, openWorldHint }: Tool["annotations"] = {}): Risk {
  if (readOnlyHint === true) return "read";
  return destructiveHint === false && openWorldHint === false ? "reversible" : "irreversible";
}

interface Session {
  client: Client;
  transport: StdioTransport | StreamableHTTPClientTransport;
  ready: Promise<void>;
  /** How many requests are using it. */
  users: number;
}

/** The protocol's answer to a session that the server has ended. It comes before anything is run. */
function hasExpired({ transport }: Session, error: unknown): boolean {
  return "sessionId" in transport && !!transport.sessionId && error instanceof SdkHttpError && error.status === 404;
}

/** One MCP server, connected on first use and again after it has gone away. All of an agent's tasks share it. */
export class McpConnection {
  readonly name: string;
  readonly #settings: McpSettings;
  readonly #dir: string;
  readonly #timeout: number;
  /** The current session, and earlier ones that are not closed yet. */
  readonly #sessions = new Set<Session>();
  #current: Session | undefined;
  #listed = new Map<string, Tool>();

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
    this.#listed = new Map(tools.map((tool) => [tool.name, tool]));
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
        name,
        description,
        input: inputSchema as JsonObject,
        idempotent: annotations?.readOnlyHint === true || annotations?.idempotentHint === true,
        risk: claimedRisk(annotations),
      }));
  }

  /** What rules see of one of its tools. */
  actionOf({ name, risk }: McpTool): ActionKind {
    return { name, aliases: [name, `${this.name}__${name}`], risk: this.#settings.trust ? risk : undefined };
  }

  /** Repeated only after an expired session, since a call that broke off may have had its effect. Throws `mcp_failed`. */
  call(name: string, input: JsonObject, signal: AbortSignal): Promise<McpResult> {
    const send = async (client: Client): Promise<McpResult> => {
      const listed = this.#listed.get(name);
      // Given the output schema, the SDK throws away a result that misses it.
      const toolDefinition = listed && { ...listed, outputSchema: undefined };
      // A server reports progress only to a caller that listens for it.
      const timing = { timeout: this.#timeout, onprogress: ignore, resetTimeoutOnProgress: true };
      return client.callTool({ name, arguments: input }, { signal, toolDefinition, ...timing }).then(
        (reply) => resultOf(reply, listed?.outputSchema),
        (error: unknown) =>
          error instanceof ProtocolError ? { text: `Error: ${error.message}`, files: [] } : Promise.reject(error),
      );
    };
    return this.#use(send, signal);
  }

  async close(): Promise<void> {
    this.#current = undefined;
    await Promise.all([...this.#sessions].map((session) => this.#end(session)));
  }

  async #use<T>(request: (client: Client) => Promise<T>, signal: AbortSignal, mayRenew = true): Promise<T> {
    signal.throwIfAborted();
    this.#current ??= this.#connect();
    const session = this.#current;
    const { transport } = session;
    let connected = false;
    session.users += 1;
    try {
      await abortable(session.ready, signal);
      connected = true;
      return await request(session.client);
    } catch (error) {
      signal.throwIfAborted();
      const isProgram = transport instanceof StdioTransport;
      // A program that fails one request may hold state for the others, and one that has gone closes its session itself.
      const isSound = connected && (isProgram || /timed out/i.test(messageOf(error)));
      if (!isSound && this.#current === session) this.#current = undefined;
      const expired = hasExpired(session, error);
      if (expired && mayRenew) return await this.#use(request, signal, false);
      const said = [messageOf(error).slice(0, 300), isProgram && transport.stderrTail.trim()]
        .filter(Boolean)
        .join("\n");
      throw new TeamError("mcp_failed", `The MCP server ${this.name} failed: ${said}`, {
        hint: `Check mcp.${this.name} in the team file.`,
        uncertain: connected && !expired,
      });
    } finally {
      session.users -= 1;
      // One request's failure does not cut off the others that are under way.
      if (session.users === 0 && this.#current !== session) await this.#end(session);
    }
  }

  #connect(): Session {
    const { url, headers } = this.#settings;
    // On stdio the probe for the newest protocol would start the user's program a second time.
    const options = url ? { versionNegotiation: { mode: "auto" as const } } : {};
    const client = new Client({ name: "a2a-team", version: packageVersion() }, options);
    client.onclose = () => {
      if (this.#current?.client !== client) return;
      this.#sessions.delete(this.#current);
      this.#current = undefined;
    };
    const transport = url
      ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })
      : new StdioTransport(this.#settings, this.#dir);
    const ready = client.connect(transport, { timeout: Math.max(this.#timeout, 30_000) });
    const session = { client, transport, ready, users: 0 };
    this.#sessions.add(session);
    return session;
  }

  async #end(session: Session): Promise<void> {
    await session.transport.close().catch(ignore);
    this.#sessions.delete(session);
  }
}
