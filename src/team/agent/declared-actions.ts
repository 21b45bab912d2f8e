/** What the rules would decide for each action that an agent declares, with no agent started. */

import type { Slice } from "../../config/slice.ts";
import { isAgentDefinition } from "../../core/agent/define-agent.ts";
import { type ActionKind, type Risk, type Ruling, riskOf } from "../../core/policy/action.ts";
import { callOf } from "../../core/policy/named-actions.ts";
import { decide } from "../../core/policy/rules.ts";
import { contextOf } from "./agent-context.ts";
import { optionsOf } from "./agent-options.ts";
import { codeOf } from "./definition.ts";
import { loggerOf, withVariablesOf } from "./local-hooks.ts";

export type Forecast = Omit<Ruling, "rule"> & {
  agent: string;
  action: string;
  risk: Risk;
  rule: Ruling["rule"] | null;
};

async function declaredBy(slice: Slice): Promise<readonly ActionKind[] | undefined> {
  const code = await codeOf(slice);
  if (!isAgentDefinition(code) || !code.actions) return undefined;
  return code.actions(await optionsOf(code, slice), contextOf(slice, loggerOf(slice)));
}

/** Its tools and file operations, and the calls that a rule names. `isKnown` is false for a module that declares none. */
export async function forecastOf(
  slice: Slice,
): Promise<{ forecasts: Forecast[]; declared: readonly ActionKind[]; isKnown: boolean }> {
  const declared = await withVariablesOf(slice, () => declaredBy(slice));
  const forecast = (action: ActionKind, ruling: Ruling | undefined): Forecast => ({
    agent: slice.name,
    action: action.name,
    risk: riskOf(action),
    ...(ruling ?? { decision: "allow", by: [], rule: null }),
  });
  const calls = slice.calls.flatMap(({ name }) => {
    const ruling = decide(slice.rules, callOf(name), { ifNamed: true });
    return ruling ? forecast(callOf(name), ruling) : [];
  });
  const own = (declared ?? []).map((action) => forecast(action, decide(slice.rules, action)));
  return {
    forecasts: [...own, ...calls],
    declared: declared ?? [],
    isKnown: declared !== undefined || !slice.settings.run,
  };
}
