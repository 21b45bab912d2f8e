import { Agent as HttpAgent, request as httpRequest, type IncomingMessage } from "node:http";

export interface TlsOptions {
  ca?: string | undefined;
  cert?: string | undefined;
  key?: string | undefined;
}

export interface HttpRequest {
  method: "GET" | "POST" | "DELETE";
  headers: Record<string, string>;
  body?: string | undefined;
  signal: AbortSignal;
  tls?: TlsOptions | undefined;
}

const plain = new HttpAgent({ keepAlive: true });

/** One request on a kept-alive connection. `fetch` takes several times as long, which every hop would pay. */
export async function send(url: string, { body, tls, ...options }: HttpRequest): Promise<IncomingMessage> {
  const secure = url.startsWith("https:");
  const request = secure ? (await import("node:https")).request : httpRequest;
  return new Promise((resolve, reject) => {
    request(url, { ...options, ...(secure ? tls : { agent: plain }) }, resolve)
      .on("error", reject)
      .end(body);
  });
}

export async function readText(response: IncomingMessage): Promise<string> {
  let text = "";
  for await (const chunk of response.setEncoding("utf8")) text += chunk;
  return text;
}
