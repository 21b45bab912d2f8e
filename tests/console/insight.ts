import { fileURLToPath } from "node:url";
import { type Visit, visit } from "../support/browser.ts";
import { modelServer } from "../support/model-server.ts";
import { signIn } from "./console.ts";

/** An agent whose model looks an order up, answers, and then polishes its answer differently each time. */
export async function clerk() {
  const server = await modelServer(({ messages, tools }, turn) => {
    if (!tools) return `Überstunden werden bezahlt, 연차는 따로 (${turn}).`;
    return messages.at(-1).role === "tool" ? "Draft." : { toolCalls: [{ name: "find_order", input: { number: "7" } }] };
  });
  const run = fileURLToPath(new URL("agents/orders.ts", import.meta.url));
  return { server, settings: { run, model: { ...server.model, price: { input: 100, output: 200 } } } };
}

export async function signedIn(url: string, person: string): Promise<Visit> {
  const visited = await visit(url);
  await signIn(visited.page, `${person}-token`);
  await visited.page.locator("#composer").waitFor();
  return visited;
}

export function api(url: string, person: string, path: string, init: RequestInit = {}): Promise<Response> {
  return fetch(`${url}/api/${path}`, { ...init, headers: { authorization: `Bearer ${person}-token` } });
}
