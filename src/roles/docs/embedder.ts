import { isAbsolute, join, resolve } from "node:path";
import { withKey } from "../../config/model-settings.ts";
import type { Slice } from "../../config/slice.ts";
import type { ModelSettings } from "../../core/model/providers.ts";
import type { Embedder } from "../../models/embedder.ts";
import { localEmbedder } from "../../models/local-embedder.ts";
import { providerEmbedder } from "../../models/provider-embedder.ts";
import { PROVIDED } from "./options.ts";

export function embedderOf(settings: ModelSettings, { env, dir, stateDir }: Slice): Embedder {
  const { name } = settings;
  if (PROVIDED.test(name)) return providerEmbedder(withKey(settings, env));
  const isFolder = name.startsWith(".") || isAbsolute(name);
  return localEmbedder(name, isFolder ? resolve(dir, name) : name, join(stateDir, "models"));
}
