import type { IncomingMessage } from "node:http";
import { TeamError } from "../../../core/errors.ts";
import { abortable } from "../../../core/waiting.ts";
import type { ConnectionSettings } from "../connection.ts";
import { protocolViolation } from "../failures.ts";
import { type HttpRequest, type OriginAccess, sendToPeer } from "../http.ts";
import type { Exchange } from "../transport.ts";

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

/** Decides where a foreign peer's card and redirects may lead, and what goes along. */
export class OriginPolicy {
  readonly #settings: ConnectionSettings;
  readonly #home: URL;
  readonly #trusted: Set<string>;

  constructor(settings: ConnectionSettings) {
    this.#settings = settings;
    this.#home = new URL(settings.url);
    this.#trusted = new Set([settings.url, ...(settings.origins ?? [])].map((url) => new URL(url).origin));
  }

  trusts(url: URL): boolean {
    return this.#trusted.has(url.origin);
  }

  /** Only an origin that the team file names gets the credentials and the client certificate. */
  async accessTo(url: URL, { credentials, signal }: Exchange): Promise<OriginAccess> {
    const { name, tls, portKeys, resolve } = this.#settings;
    if (this.trusts(url)) return { credentials, tls, portKeys };
    const bare = { credentials: {}, tls: { ca: tls?.ca } };
    const refuse = (what: string): TeamError =>
      new TeamError("address_not_allowed", `${name} points to ${what}.`, {
        hint: "If that is right, add the address to the agent's `origins` in the team file.",
      });
    if (url.protocol !== "https:" && url.protocol !== this.#home.protocol) throw refuse("an address without TLS");
    if (url.hostname === this.#home.hostname) return bare;
    if (!resolve) throw refuse("another host");
    try {
      return { ...bare, address: await abortable(resolve(url.hostname), signal) };
    } catch (error) {
      throw error instanceof TeamError && !signal.aborted ? refuse("a host on a private network") : error;
    }
  }

  /** A request keeps its method and body through a redirect, since as a GET it would mean nothing. */
  async send(request: HttpRequest, exchange: Exchange): Promise<IncomingMessage & { from: URL }> {
    const { name } = this.#settings;
    let { url } = request;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
      const response = await sendToPeer({ ...request, url }, exchange, await this.accessTo(url, exchange));
      const { statusCode = 0, headers } = response;
      if (statusCode === 401 && !this.trusts(url)) {
        response.destroy();
        throw new TeamError("unauthenticated", `${name} points to another origin, which asks for credentials.`, {
          hint: "If that origin may have them, add it to the agent's `origins` in the team file.",
        });
      }
      if (!REDIRECTS.includes(statusCode) || !headers.location) return Object.assign(response, { from: url });
      response.destroy();
      if (!URL.canParse(headers.location, url.href))
        throw protocolViolation(name, "redirects to what is not an address");
      url = new URL(headers.location, url);
    }
    throw protocolViolation(name, `redirects more than ${MAX_REDIRECTS} times`);
  }
}
