/** Says why a request failed, and whether that will pass. */

import { messageOf } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import type { CallTokens } from "../core/model/model.ts";
import { ModelError } from "../core/model/model-error.ts";
import {
  DEFAULT_MODELS,
  keyVariablesOf,
  MODEL_MODULE,
  type ModelSettings,
  splitModelName,
} from "../core/model/providers.ts";
import { retryAfterMs } from "../core/retry.ts";

const MAX_DETAIL_CHARS = 300;

/** A spent balance or daily quota, which comes with the same status as a passing rate limit. */
const QUOTA =
  /insufficient[_ ](quota|balance|credits)|credit balance|billing_(error|hard_limit)|usage limits|"quotaId":\s*"\w*PerDay|limit: 0\b/i;
const CONTEXT =
  /context[_ ](length|window|size)|maximum context|(prompt|input) is too long|input token count.*exceeds|request_too_large/i;
/** Local servers answer 500 to what they will never do. */
const UNSUPPORTED = /not supported|does not support|requires --jinja|requires more system memory/i;
/** What the AI SDK throws about a request that it will not send. */
const UNSENT = /^AI_(InvalidArgument|InvalidPrompt|UnsupportedFunctionality|NoSuchModel)Error$/;
const UNSET = /^AI_Load(APIKey|Setting)Error$/;
/** The statuses of errors that come inside a stream, which has already answered 200. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  api_error: 500,
  server_error: 500,
  overloaded_error: 529,
};

/** The fields of the AI SDK's APICallError, and of an error inside a stream. */
interface ProviderError {
  name?: string;
  message?: string;
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  type?: string;
  code?: unknown;
  cause?: unknown;
}

/** A refusal of a request that no AI SDK client made, in their form. */
export async function httpFailure(response: Response): Promise<ProviderError> {
  const { status: statusCode, statusText: message, headers } = response;
  return { message, statusCode, responseHeaders: Object.fromEntries(headers), responseBody: await response.text() };
}

function statusOf({ statusCode, code, type = "" }: ProviderError): number | undefined {
  return [statusCode, Number(code), STATUS_OF_TYPE[type]].find((status = 0) => status >= 400 && status < 600);
}

/** Servers put their message under `error`, `message` or `detail`, at any depth. */
function messageIn(body: unknown): string | undefined {
  if (Array.isArray(body)) return messageIn(body[0]);
  if (isObject(body)) return messageIn(body.error ?? body.message ?? body.detail) ?? JSON.stringify(body);
  return typeof body === "string" ? body : undefined;
}

function detailOf(error: ProviderError): string {
  try {
    return messageIn(JSON.parse(error.responseBody ?? "")) ?? messageOf(error);
  } catch {
    const cause = error.cause instanceof Error ? detailOf(error.cause) : "";
    const own = error.message ?? messageIn(error) ?? "";
    return own.includes(cause) ? own : `${own}: ${cause}`;
  }
}

/** How long the provider asks us to wait. Gemini says it in the body. */
function askedPauseMs({ responseHeaders = {}, responseBody = "" }: ProviderError): number | undefined {
  return retryAfterMs(responseHeaders["retry-after"] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1]);
}

type Charged = { tokens: CallTokens | undefined } | undefined;

export function contextFull(name: string, detail: string, charged?: Charged): ModelError {
  return new ModelError("model_context_full", `The conversation does not fit ${name}'s context window: ${detail}.`, {
    hint: "Send less at once, use a model with a larger window, or raise its `context`.",
    charged,
  });
}

/** `charged` is given if the model had begun to answer. */
export function failureOf({ name, url, key }: ModelSettings, thrown: unknown, charged?: Charged): ModelError {
  const error: ProviderError = thrown instanceof Object ? thrown : { message: String(thrown) };
  const status = statusOf(error);
  const detail = detailOf(error) || `HTTP ${status}`;
  const all = [detail, error.responseBody, error.code, error.type].join(" ");
  const said = detail.replace(/\s+/g, " ").trim().slice(0, MAX_DETAIL_CHARS).replace(/\.$/, "");
  const refused = (hint: string): ModelError =>
    new ModelError("model_refused", `${name} refused the request: ${said}.`, { hint, charged });

  if (status === 402 || QUOTA.test(all))
    return refused("The account's credit or quota is spent. See the provider's billing page.");
  if (status === 401 || status === 403 || /API.key.(not valid|invalid|expired)/i.test(all)) {
    const which =
      (!url && keyVariablesOf(name)[0]) || (MODEL_MODULE.test(name) ? "the module's key" : "the model's `key`");
    // A 401 quotes a part of the key. A 403 may say which model or region is closed to it.
    const why = status === 403 && !(key && detail.includes(key)) ? `: ${said}` : "";
    return new ModelError("model_key_refused", `${name} refused ${which} (HTTP ${status})${why}.`, {
      hint: `Check that ${which} is current and may use this model.`,
    });
  }
  if (UNSET.test(error.name ?? "")) return refused("List the variables that the module reads under the agent's `env`.");
  if (status !== 429 && CONTEXT.test(all)) return contextFull(name, said, charged);
  if (status === 404 || status === 410) {
    const current = DEFAULT_MODELS.find((model) => splitModelName(model).provider === splitModelName(name).provider);
    const retired = `The name may be misspelt or retired. A current one is ${current}.`;
    return refused(url || !current ? "Check the model's name and `url`, and that the server has it." : retired);
  }
  const passes =
    status === undefined ? !UNSENT.test(error.name ?? "") : status >= 500 || [408, 409, 429].includes(status);
  if (!passes || UNSUPPORTED.test(detail))
    return refused("Check the model's name and `options`, and the prompt's settings.");
  const retry = { afterMs: askedPauseMs(error) };
  if (!charged) {
    return new ModelError("model_unavailable", `${name} is not available: ${said}.`, {
      hint: "Check the model's address and the provider's status, or list a second model.",
      transient: true,
      retry,
    });
  }
  // It is paid for twice only if the provider itself says that the fault will pass.
  return new ModelError("model_interrupted", `${name} broke off its answer: ${said}.`, {
    hint: "Try again, or list a second model.",
    transient: true,
    retry: status === undefined ? undefined : retry,
    charged,
  });
}
