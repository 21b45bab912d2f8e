import type { ModelPrice } from "@pydantic/genai-prices";
import type { Price } from "../core/model/model.ts";
import { MODEL_MODULE, type ModelSettings, splitModelName } from "../core/model/providers.ts";

/** The file's price, or else the list price for a prompt of this size, from the table that ships with the package. */
export async function priceOf({ name, price }: ModelSettings, inputTokens = 0): Promise<Price | undefined> {
  const { provider, model } = splitModelName(name);
  if (price || MODEL_MODULE.test(name)) return price;
  if (provider === "ollama") return { input: 0, output: 0 };
  const { calcPrice } = await import("@pydantic/genai-prices");
  const listed = calcPrice({}, model, { providerId: provider })?.model_price;
  if (!listed) return undefined;
  const rate = (given: ModelPrice[string]): number | undefined =>
    typeof given === "object" ? (given.tiers.findLast(({ start }) => inputTokens > start)?.price ?? given.base) : given;
  return {
    input: rate(listed.input_mtok) ?? 0,
    output: rate(listed.output_mtok) ?? 0,
    cache_read: rate(listed.cache_read_mtok),
    cache_write: rate(listed.cache_write_mtok),
  };
}
