/** How an agent wakes a task of its caller. The token for that opens nothing else, and tells nothing. */

import { readText, send } from "../a2a/client/http.ts";
import type { Slice } from "../config/slice.ts";
import { audienceOf, tokenSigner } from "./agent-token.ts";
import type { AccessGrant } from "./grant.ts";
import { bearer } from "./peer-credentials.ts";
import { clientTls } from "./tls.ts";

const TIMEOUT_MS = 5000;

export const WAKE_PATH = "/wake";

export function wakeAudienceOf(team: string, agent: string): string {
  return `${audienceOf(team, agent)} wake`;
}

/** For each caller whose address is known. It resolves once the caller has stored that its task is due. */
export function callerWakers(slice: Slice, grant: AccessGrant): Map<string, (task: string) => Promise<void>> {
  return new Map(
    slice.callers.map(({ name, url, ca, provesPort }) => {
      const sign = tokenSigner(slice.name, grant.privateKey, wakeAudienceOf(slice.team, name));
      async function wake(task: string): Promise<void> {
        const response = await send(`${url}${WAKE_PATH}/${encodeURIComponent(task)}`, {
          method: "POST",
          headers: bearer(await sign(slice.name)),
          signal: AbortSignal.timeout(TIMEOUT_MS),
          tls: clientTls(slice.dir, { ca }),
          portKeys: provesPort ? [grant.callers[name] ?? []].flat() : undefined,
        });
        await readText(response);
        if (response.statusCode !== 204) throw new Error(`${name} answered ${response.statusCode}`);
      }
      return [name, wake];
    }),
  );
}
