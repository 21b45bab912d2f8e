import type { Slice } from "../../config/slice.ts";
import type { Probe } from "../../core/agent/define-agent.ts";
import { stableJson } from "../../core/json.ts";
import { MODEL_MODULE } from "../../core/model/providers.ts";
import { redactor } from "../../core/redaction/logger.ts";
import { modelProblem } from "../../models/probe.ts";
import { withVariablesOf } from "./local-hooks.ts";
import { modelsOf } from "./models.ts";

/** Probes one agent's models at a time. A model that several agents share is called once. */
export function modelProber(): (slice: Slice) => Promise<Probe[]> {
  const called = new Set<string>();
  return async (slice) => {
    const { models, skipped, optional } = modelsOf(slice);
    if (models.length + skipped.length === 0) return [];
    const using = models.map((model) => model.name).join(", then ") || (optional ? "none" : "");
    const detail = [using && `${using}.`, ...skipped].filter(Boolean).join(" ");
    const probes: Probe[] = [{ subject: "model", ok: using !== "", detail }];
    for (const settings of slice.models) {
      const { name, url, key, options } = settings;
      const identity = stableJson([name, url, key, options, MODEL_MODULE.test(name) && slice.env]);
      const [model] = modelsOf({ ...slice, models: [settings] }).models;
      if (!model || called.has(identity)) continue;
      called.add(identity);
      const problem = await withVariablesOf(slice, () => modelProblem(model));
      probes.push({ subject: "model", ok: !problem, detail: redactor(slice.secrets)(problem ?? `${name} answers.`) });
    }
    // The call of an only model names it already.
    return probes.slice(models.length === 1 && skipped.length === 0 ? -1 : 0);
  };
}
