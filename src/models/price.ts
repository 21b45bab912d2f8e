import type { Price } from "../core/model.ts";
import { type ModelSettings, splitModelName } from "../core/providers.ts";

/** Small enough to stay in a provider's lowest price tier. */
const SAMPLE_TOKENS = 1000;

/** The file's price, or else the provider's list price from the table that ships with the package. */
export async function priceOf({ name, price }: ModelSettings): Promise<Price | undefined> {
  const { provider, model } = splitModelName(name);
  if (price) return price;
  if (provider === "ollama") return { input: 0, output: 0 };
  const { calcPrice } = await import("@pydantic/genai-prices");
  const sample = calcPrice({ input_tokens: SAMPLE_TOKENS, output_tokens: SAMPLE_TOKENS }, model, {
    providerId: provider,
  });
  const perMillion = (usd: number): number => Number(((usd * 1e6) / SAMPLE_TOKENS).toPrecision(10));
  return sample ? { input: perMillion(sample.input_price), output: perMillion(sample.output_price) } : undefined;
}
