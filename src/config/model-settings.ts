import * as z from "zod";
import { type ModelSettings, PROVIDER_KEYS, splitModelName } from "../core/providers.ts";
import { amount, httpUrl, oneOrMany, positiveCount } from "./values.ts";

const PROVIDERS = Object.keys(PROVIDER_KEYS);

const modelName = z
  .string()
  .regex(
    new RegExp(`^(none|(${PROVIDERS.join("|")})/.+)$`),
    `Expected none or provider/name, where the provider is one of ${PROVIDERS.join(", ")}`,
  );

const modelDetails = z.strictObject({
  name: modelName,
  url: httpUrl.optional(),
  key: z.string().optional(),
  price: z.strictObject({ input: amount, output: amount }).optional().describe("US dollars for a million tokens"),
  max_output_tokens: positiveCount.optional(),
  retries: z.int().min(0).max(10).optional(),
});

export const modelList = oneOrMany(
  z.union([modelName.transform((text): ModelSettings => ({ name: text })), modelDetails]),
).refine((list) => list.slice(0, -1).every((model) => model.name !== "none"), "`none` may only end the list");

/** Fills in the provider's usual key. That key is never sent to an address of the file's own choosing. */
export function withKey(settings: ModelSettings, env: Record<string, string | undefined>): ModelSettings {
  if (settings.name === "none" || settings.key !== undefined || settings.url) return settings;
  const names: readonly string[] = PROVIDER_KEYS[splitModelName(settings.name).provider];
  return { ...settings, key: names.map((name) => env[name]).find(Boolean) };
}
