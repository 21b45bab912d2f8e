import type { Model, ModelChoice, Price } from "../core/model.ts";
import { type ModelSettings, PROVIDER_KEYS, splitModelName } from "../core/providers.ts";
import { priceOf } from "./price.ts";

/** Why this model cannot be called, if its key is missing. */
function missingKey({ name, key, url }: ModelSettings): string | undefined {
  const unset = key && /^\$\{(\w+)\}$/.exec(key)?.[1];
  const variable = unset || (key || url ? undefined : PROVIDER_KEYS[splitModelName(name).provider][0]);
  return variable && `${name} needs ${variable}, which is not set.`;
}

function modelOf(settings: ModelSettings): Model {
  let price: Promise<Price | undefined> | undefined;
  return {
    name: settings.name,
    maxOutputTokens: settings.max_output_tokens,
    price() {
      price ??= priceOf(settings);
      return price;
    },
    async complete(prompt, options) {
      const { complete } = await import("./complete.ts");
      return complete(settings, prompt, options);
    },
  };
}

export function modelChoice(list: readonly ModelSettings[]): ModelChoice {
  const named = list.filter(({ name }) => name !== "none");
  return {
    models: named.filter((settings) => !missingKey(settings)).map(modelOf),
    skipped: named.flatMap((settings) => missingKey(settings) ?? []),
    optional: named.length === 0 || named.length < list.length,
  };
}
