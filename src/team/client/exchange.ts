import { type OriginAccess, readText, send } from "../../a2a/client/http.ts";
import { bearer } from "../../access/peer-credentials.ts";
import { TeamError } from "../../core/errors.ts";

const TIMEOUT_MS = 30_000;

/** An agent, and the token of the client that speaks to it. */
export interface Target extends Partial<Pick<OriginAccess, "tls" | "portKeys">> {
  name?: string;
  url: string;
  token: string | undefined;
}

export function silent(agent: string): (cause: unknown) => never {
  return (cause) => {
    throw new TeamError("unavailable", `${agent} does not answer.`, { hint: "Try again once it is up.", cause });
  };
}

/** One request to a route beside A2A: by default a POST if it has a body. Gives the answer's JSON, or throws its error. */
export async function exchange<Answer>(
  { name = "The agent", url, token, tls, portKeys, method }: Target & { method?: "DELETE" },
  path: string,
  body?: unknown,
  headers?: Record<string, string>,
): Promise<Answer> {
  const response = await send(url + path, {
    method: method ?? (body === undefined ? "GET" : "POST"),
    body: JSON.stringify(body),
    tls,
    portKeys,
    headers: { "content-type": "application/json", ...bearer(token), ...headers },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(silent(name));
  const answer = JSON.parse(await readText(response));
  if ((response.statusCode ?? 500) >= 400) throw TeamError.from(answer.error);
  return answer;
}
