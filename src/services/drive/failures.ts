import * as z from "zod";
import { messageOf, TeamError } from "../../core/errors.ts";
import { Retryable, retry } from "../../core/retry.ts";

const RETRY = { retries: 4, firstMs: 500, maxMs: 8000 };
const RATE_LIMITS = ["rateLimitExceeded", "userRateLimitExceeded"];

const REMEDIES = new Map(
  Object.entries({
    storageQuotaExceeded:
      "A service account has no storage of its own: use a shared drive, or sign in as a user with OAuth. A user's Drive is full.",
    exportSizeLimitExceeded: "Google exports at most 10 MB. Download the document by hand, or split it.",
    notFound: "Check drive.folder, and share that folder with the account.",
    accessNotConfigured: "Enable the Google Drive API in the key's Cloud project.",
    insufficientFilePermissions: "Give the account the right to edit the folder.",
  }),
);

const apiError = z.object({
  error: z.object({ message: z.string(), errors: z.array(z.object({ reason: z.string() })).default([]) }),
});

interface Refusal {
  /** Undefined when no answer came. */
  status: number | undefined;
  reason: string;
  message: string;
}

export function refusalOf(error: unknown): Refusal {
  const { status, data } = (error as { response?: { status: number; data: unknown } }).response ?? {};
  let body = data;
  try {
    // A download's error comes as bytes too.
    if (data instanceof ArrayBuffer) body = JSON.parse(new TextDecoder().decode(data));
  } catch {
    body = undefined;
  }
  const said = apiError.safeParse(body).data?.error;
  return { status, reason: said?.errors[0]?.reason ?? "", message: (said?.message ?? messageOf(error)).slice(0, 300) };
}

/** Sends a request until it is no longer refused for the moment. One that `creates` is repeated only after a rate limit. */
export function sendToDrive<T>(
  request: (failures: number) => Promise<T>,
  { agent, signal, creates = false }: { agent: string; signal: AbortSignal; creates?: boolean },
): Promise<T> {
  function failed(error: unknown): never {
    signal.throwIfAborted();
    if (error instanceof TeamError) throw error;
    const { status, reason, message } = refusalOf(error);
    if (status === 401 || /invalid_(grant|client)|unauthorized_client/.test(message)) {
      throw new TeamError("drive_sign_in_needed", `Google refused the credentials of ${agent}.`, {
        hint: `Run a2a-team login ${agent} again, or replace the service account's key.`,
      });
    }
    const limited = status === 429 || RATE_LIMITS.includes(reason);
    const transient = limited || status === undefined || status >= 500;
    const code = status === 404 ? "file_not_found" : "drive_failed";
    const hint = REMEDIES.get(reason) ?? (transient ? "Try again later." : undefined);
    const failure = new TeamError(code, `Google Drive failed: ${message}`, { hint, transient });
    throw (creates ? limited : transient) ? new Retryable(failure) : failure;
  }
  return retry((failures) => request(failures).catch(failed), RETRY, signal);
}
