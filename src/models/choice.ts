import type { Model, ModelChoice } from "../core/model/model.ts";
import { keyVariablesOf, type ModelSettings } from "../core/model/providers.ts";
import type { ImportModule } from "./clients.ts";
import { priceOf } from "./price.ts";

/** Why this model cannot be called, if its key is missing. */
function missingKey({ name, key, url }: ModelSettings): string | undefined {
  const unset = key && /^\$\{(\w+)\}$/.exec(key)?.[1];
  const variable = unset || (key || url ? undefined : keyVariablesOf(name)[0]);
  return variable && `${name} needs ${variable}, which is not set.`;
}

function modelOf(settings: ModelSettings, importModule: ImportModule): Model {
  let complete: Promise<Model["complete"]> | undefined;
  return {
    name: settings.name,
    maxOutputTokens: settings.max_output_tokens,
    contextTokens: settings.context,
    retries: settings.retries,
    price: (inputTokens) => priceOf(settings, inputTokens),
    async complete(prompt, options) {
      complete ??= import("./complete.ts").then(({ completer }) => completer(settings, importModule));
      return (await complete)(prompt, options);
    },
  };
}

export function modelChoice(list: readonly ModelSettings[], importModule: ImportModule): ModelChoice {
  const named = list.filter(({ name }) => name !== "none");
  return {
    models: named.filter((settings) => !missingKey(settings)).map((settings) => modelOf(settings, importModule)),
    skipped: named.flatMap((settings) => missingKey(settings) ?? []),
    optional: named.length === 0 || named.length < list.length,
  };
}
