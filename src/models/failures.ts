import { messageOf, TeamError } from "../core/errors.ts";
import { type ModelSettings, PROVIDER_KEYS, splitModelName } from "../core/providers.ts";

const MAX_DETAIL_CHARS = 300;

/** The fields in which the providers' SDKs put an HTTP failure. */
interface ProviderError {
  status?: number;
  status_code?: number;
  headers?: { get?(name: string): string | null };
  errorDetails?: { retryDelay?: string }[];
  cause?: unknown;
}

function fieldsOf(error: unknown): ProviderError {
  if (!(error instanceof Object)) return {};
  const fields: ProviderError = error;
  return (fields.status ?? fields.status_code) || !fields.cause ? fields : fieldsOf(fields.cause);
}

/** How long the provider asks us to wait. */
export function retryAfterMs(error: unknown): number | undefined {
  const { headers, errorDetails } = fieldsOf(error);
  const said = headers?.get?.("retry-after") ?? errorDetails?.find((detail) => detail.retryDelay)?.retryDelay;
  if (!said) return undefined;
  const ms = /^[\d.]+s?$/.test(said) ? Number.parseFloat(said) * 1000 : Date.parse(said) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** Says why a request that produced no output failed. */
export function refusalOf({ name, url }: ModelSettings, error: unknown): TeamError {
  const fields = fieldsOf(error);
  const status = fields.status ?? fields.status_code;
  const said = messageOf(error).split("\n")[0]?.slice(0, MAX_DETAIL_CHARS).replace(/\.$/, "") ?? "";
  if (status === 401 || status === 403 || /API.key.(not valid|invalid)/i.test(said)) {
    // The provider's own words are left out, since they quote the key.
    const key = (!url && PROVIDER_KEYS[splitModelName(name).provider][0]) || "the model's `key`";
    return new TeamError("model_key_refused", `${name} refused ${key} (HTTP ${status}).`, {
      hint: `Check that ${key} is current and may use this model.`,
    });
  }
  if (status === undefined || status === 408 || status === 429 || status >= 500) {
    return new TeamError("model_unavailable", `${name} is not available: ${said}.`, {
      hint: "Check the model's address and the provider's status and quota, or list a second model.",
      transient: true,
    });
  }
  return new TeamError("model_refused", `${name} refused the request: ${said}.`, {
    hint: "Check the model's name, and that the prompt fits its context.",
  });
}
