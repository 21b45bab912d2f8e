import { type OriginAccess, readText, send } from "../../a2a/client/http.ts";
import { bearer } from "../../access/peer-credentials.ts";
import { TeamError } from "../../core/errors.ts";

const TIMEOUT_MS = 30_000;

/** An agent, and the token of the client that speaks to it. */
export interface Target extends Partial<Pick<OriginAccess, "tls" | "portKeys">> {
  url: string;
  token: string | undefined;
}

/** One request to a route beside A2A: a POST if it has a body. Gives the answer's JSON, or throws its error. */
export async function exchange<Answer>(
  { url, token, tls, portKeys }: Target,
  path: string,
  body?: unknown,
  headers?: Record<string, string>,
): Promise<Answer> {
  const response = await send(url + path, {
    ...{ method: body === undefined ? "GET" : "POST", body: JSON.stringify(body), tls, portKeys },
    headers: { "content-type": "application/json", ...bearer(token), ...headers },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const answer = JSON.parse(await readText(response));
  if ((response.statusCode ?? 500) >= 400) throw TeamError.from(answer.error);
  return answer;
}
