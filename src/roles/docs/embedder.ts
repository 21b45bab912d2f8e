import { isAbsolute, resolve } from "node:path";
import type { AgentContext } from "../../core/agent/context.ts";
import type { ModelSettings } from "../../core/model/providers.ts";
import type { Embedder } from "../../models/embedder.ts";
import { localEmbedder } from "../../models/local-embedder.ts";
import { providerEmbedder } from "../../models/provider-embedder.ts";
import { tapedEmbedder } from "../../models/tape/vectors.ts";
import { keyVariables, PROVIDED } from "./options.ts";

export function embedderOf(settings: ModelSettings, context: AgentContext): Embedder {
  const embedder = liveEmbedder(settings, context);
  return settings.tape ? tapedEmbedder(embedder, settings.tape) : embedder;
}

function liveEmbedder(settings: ModelSettings, { env, dir, cacheDir }: AgentContext): Embedder {
  const { name } = settings;
  const usualKey = keyVariables({ embeddings: settings })
    .map((variable) => env[variable])
    .find(Boolean);
  if (PROVIDED.test(name)) return providerEmbedder({ ...settings, key: settings.key ?? usualKey });
  const isFolder = name.startsWith(".") || isAbsolute(name);
  return localEmbedder(name, isFolder ? resolve(dir, name) : name, cacheDir);
}
