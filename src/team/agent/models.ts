import { resolve } from "node:path";
import type { Slice } from "../../config/slice.ts";
import type { ModelChoice } from "../../core/model/model.ts";
import { importModule } from "../../core/modules/import-module.ts";
import { modelChoice } from "../../models/choice.ts";

/** An agent's models. One that is a module is loaded as the agent's own code is. */
export function modelsOf({ models, dir }: Pick<Slice, "models" | "dir">): ModelChoice {
  return modelChoice(models, (path) => importModule(resolve(dir, path)));
}
