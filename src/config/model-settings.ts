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
  input: amount,
  output: amount,
  cache_read: amount.optional(),
  cache_write: amount.optional(),
});

const modelDetails = z
  .strictObject({
    name: modelName,
    url: httpUrl.optional(),
    key: z.string().optional(),
    price: price.optional().describe("US dollars for a million tokens"),
    max_output_tokens: positiveCount.optional(),
    context: positiveCount.optional().describe("The model's window, in tokens"),
    options: z.record(z.string(), z.json()).optional().describe("Passed to the model's provider"),
    retries: z.int().min(0).max(10).optional(),
    timeout: duration
      .refine((ms) => ms > 0, "Expected more than 0")
      .optional()
      .describe("How long the model may be silent"),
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
