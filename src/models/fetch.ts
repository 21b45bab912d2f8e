import { type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit, setGlobalDispatcher } from "undici";
import { withinOrigin } from "../core/urls/within-origin.ts";

/** A proxy's loopback is not ours, so a model on this machine is always reached directly. */
const LOOPBACK = "localhost,127.0.0.1,[::1]";

let current: { variables: string; dispatcher: Dispatcher } | undefined;

function variable(name: string): string {
  return process.env[name.toLowerCase()] || process.env[name] || "";
}

/** Proxies are often written as `host:port`. */
function proxyAt(name: string): string {
  const address = variable(name);
  return address === "" || address.includes("://") ? address : `http://${address}`;
}

function dispatcher(): Dispatcher {
  const exempt = variable("NO_PROXY");
  const proxies = {
    httpProxy: proxyAt("HTTP_PROXY"),
    httpsProxy: proxyAt("HTTPS_PROXY"),
    noProxy: exempt === "*" ? exempt : `${exempt},${LOOPBACK}`,
  };
  const variables = JSON.stringify(proxies);
  if (current?.variables !== variables) {
    // Many proxies open tunnels to port 443 only. Silence is timed by the caller, for as long as the model is allowed.
    const options = { ...proxies, proxyTunnel: false, headersTimeout: 0, bodyTimeout: 0 };
    current = { variables, dispatcher: new EnvHttpProxyAgent(options) };
  }
  return current.dispatcher;
}

/** `fetch` through the proxy that the environment names, which Node's own ignores. */
const proxiedFetch: typeof globalThis.fetch = async (url, init) =>
  (await fetch(String(url), { ...(init as RequestInit), dispatcher: dispatcher() })) as Response;

export const providerFetch: typeof globalThis.fetch = (url, init) => withinOrigin(proxiedFetch)(String(url), init);

/** A model that a user's module makes calls the global `fetch`, so only this brings it to the proxy. */
export function proxyGlobalFetch(): void {
  if (variable("HTTP_PROXY") || variable("HTTPS_PROXY")) setGlobalDispatcher(dispatcher());
}

const watchers = new WeakMap<AbortSignal, () => void>();

/** Has `onData` called whenever a request with this signal brings bytes, such as the events of a model that thinks. */
export function watchRequest(signal: AbortSignal, onData: () => void): void {
  watchers.set(signal, onData);
}

export const watchedFetch: typeof globalThis.fetch = async (url, init) => {
  const response = await providerFetch(url, init);
  const onData = init?.signal && watchers.get(init.signal);
  const watch = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller) {
      onData?.();
      controller.enqueue(bytes);
    },
  });
  const { status, statusText, headers } = response;
  return new Response(response.body?.pipeThrough(watch), { status, statusText, headers: [...headers] });
};
