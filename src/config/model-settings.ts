import * as z from "zod";
import { keyVariablesOf, MODEL_MODULE, type ModelSettings, PROVIDER_KEYS } from "../core/model/providers.ts";
import { amount, duration, httpUrl, oneOrMany, positiveCount } from "../core/schema/values.ts";

const PROVIDERS = Object.keys(PROVIDER_KEYS);

const modelName = z
  .string()
  .regex(
    new RegExp(`^(none|(${PROVIDERS.join("|")})/.+)$|${MODEL_MODULE.source}`),
    `Expected none or provider/name, where the provider is one of ${PROVIDERS.join(", ")}, or a module such as ./model.ts`,
  );

const price = z.strictObject({
  input: amount.describe("For tokens that are sent"),
  output: amount.describe("For tokens that the model writes"),
  cache_read: amount.optional().describe("For tokens read from the provider's cache"),
  cache_write: amount.optional().describe("For tokens written to that cache"),
});

const modelDetails = z
  .strictObject({
    name: modelName.describe(
      `\`provider/name\`, where the provider is one of ${PROVIDERS.join(", ")}; or a module such as ./model.ts`,
    ),
    url: httpUrl.optional().describe("Another address than the provider's own, such as a local server's"),
    key: z
      .string()
      .optional()
      .describe("Its API key; by default, the provider's usual variable, which is never sent to a `url`"),
    price: price.optional().describe("US dollars for a million tokens; by default, the model's listed price"),
    max_output_tokens: positiveCount.optional().describe("The most tokens that one reply may have"),
    context: positiveCount.optional().describe("The model's window, in tokens"),
    options: z.record(z.string(), z.json()).optional().describe("Passed to the model's provider"),
    retries: z.int().min(0).max(10).optional().describe("How often a failed request is sent again; by default, twice"),
    timeout: duration
      .refine((ms) => ms > 0, "Expected more than 0")
      .optional()
      .describe("How long the model may be silent before its call fails"),
  })
  .refine(({ name, url, key }) => !MODEL_MODULE.test(name) || !(url || key), "A module sets its own `url` and `key`");

export const modelList = oneOrMany(
  z.union([modelName.transform((text): ModelSettings => ({ name: text })), modelDetails]),
).refine((list) => list.slice(0, -1).every((model) => model.name !== "none"), "`none` may only end the list");

/** Fills in the provider's usual key. That key is never sent to an address of the file's own choosing. */
export function withKey(settings: ModelSettings, env: Record<string, string | undefined>): ModelSettings {
  if (settings.name === "none" || settings.key !== undefined || settings.url) return settings;
  const keys = keyVariablesOf(settings.name).map((name) => env[name]);
  return { ...settings, key: keys.find(Boolean) };
}
