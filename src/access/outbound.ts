/** Requests to addresses that a caller or a model chose: push targets, file URLs and pages. */

import { lookup } from "node:dns/promises";
import ipaddr from "ipaddr.js";
import { Agent, buildConnector, fetch, type RequestInit, type Response } from "undici";
import { TeamError } from "../core/errors.ts";
import { bareHost } from "../core/urls/hosts.ts";

/** `allowed` is the team's `allow_private`: host names, addresses and CIDR ranges. */
export type Allowed = readonly string[];

function isAllowed(host: string, address: string, allowed: Allowed): boolean {
  const parsed = ipaddr.process(address);
  const covers = (entry: string): boolean => {
    if (!ipaddr.isValidCIDR(entry)) return entry.toLowerCase() === host || entry === parsed.toString();
    const range = ipaddr.parseCIDR(entry);
    return range[0].kind() === parsed.kind() && parsed.match(range);
  };
  return parsed.range() === "unicast" || allowed.some(covers);
}

/** The address to connect to. Throws `address_not_allowed` if the host has any that is private. */
export async function resolveAllowed(hostname: string, allowed: Allowed): Promise<string> {
  const host = bareHost(hostname).toLowerCase();
  const addresses = (await lookup(host, { all: true })).map(({ address }) => address);
  const address = addresses.find((found) => ipaddr.IPv4.isValid(found)) ?? addresses[0];
  if (address && addresses.every((found) => isAllowed(host, found, allowed))) return address;
  throw new TeamError("address_not_allowed", `${host} is on a private network.`, {
    hint: "If agents should reach it, add it to `allow_private` in the team file.",
  });
}

/** A `fetch` that checks each connection, redirects included, and connects to the very address that it checked. */
export function guardedFetch(allowed: Allowed): (url: string, init?: RequestInit) => Promise<Response> {
  const connector = buildConnector({});
  const dispatcher = new Agent({
    connect(options, callback) {
      resolveAllowed(options.hostname, allowed).then(
        (hostname) => connector({ ...options, hostname }, callback),
        (error: Error) => callback(error, null),
      );
    },
  });
  return (url, init) =>
    fetch(url, { ...init, dispatcher }).catch((error: Error) => {
      throw error.cause instanceof TeamError ? error.cause : error;
    });
}
