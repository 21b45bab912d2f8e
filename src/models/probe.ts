import { problemOf, TeamError } from "../core/errors.ts";
import type { Model } from "../core/model/model.ts";
import { withRetries } from "../core/model/model-error.ts";
import { ignore } from "../core/waiting.ts";

const TIMEOUT_MS = 60_000;
const PROMPT = { text: "Say ok.", maxOutputTokens: 16 };

/** Makes one tiny call, and says what is wrong and what to do, if anything is. */
export async function modelProblem(model: Model): Promise<string | undefined> {
  const signal = AbortSignal.timeout(3 * TIMEOUT_MS);
  try {
    await withRetries(
      () => model.complete(PROMPT, { signal, onText: ignore, timeoutMs: TIMEOUT_MS }),
      signal,
      model.retries,
    );
    return undefined;
  } catch (error) {
    return error instanceof TeamError ? problemOf(error) : `${model.name}: ${problemOf(error)}`;
  }
}
