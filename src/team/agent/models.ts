import { resolve } from "node:path";
import type { Slice } from "../../config/slice.ts";
import type { ModelChoice } from "../../core/model/model.ts";
import { importModule } from "../../core/modules/import-module.ts";
import { redactor } from "../../core/redaction/logger.ts";
import { modelChoice } from "../../models/choice.ts";
import { tapedChoice } from "../../models/tape/replies.ts";

/** An agent's models. One that is a module is loaded as the agent's own code is. */
export function modelsOf({ models, dir, secrets }: Pick<Slice, "models" | "dir" | "secrets">): ModelChoice {
  const choose = (list: typeof models): ModelChoice => modelChoice(list, (path) => importModule(resolve(dir, path)));
  const tape = models[0]?.tape;
  return tape ? tapedChoice(models, choose, tape, redactor(secrets)) : choose(models);
}
