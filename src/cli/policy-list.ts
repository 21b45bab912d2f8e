/** The part of `check` that says what the policy and `approve` would decide. */

import { missedRules } from "../config/idle-rules.ts";
import type { TeamFile } from "../config/team-file.ts";
import { isServed } from "../config/topology.ts";
import type { Probe } from "../core/agent/define-agent.ts";
import { messageOf } from "../core/errors.ts";
import type { ActionKind } from "../core/policy/action.ts";
import { type Forecast, forecastOf } from "../team/agent/declared-actions.ts";
import { configuredAddresses, sliceOf } from "../team/slices.ts";
import { rulingCells } from "./audit-text.ts";
import { print, printTable, warn } from "./terminal.ts";

export interface PolicyList {
  actions: Forecast[];
  /** The modules that do not say which tools they have. */
  undeclared: string[];
  idleRules: string[];
}

/** An agent that has no rules is left out. */
export async function listPolicy(team: TeamFile, report: (probe: Probe) => void): Promise<PolicyList> {
  const list: PolicyList = { actions: [], undeclared: [], idleRules: team.idleRules };
  const declaredBy = new Map<string, readonly ActionKind[]>();
  for (const [name, agent] of team.agents) {
    const slice = sliceOf(team, name, configuredAddresses(team));
    if (!isServed(agent) || slice.rules.length === 0) continue;
    try {
      const { forecasts, declared, isKnown } = await forecastOf(slice);
      declaredBy.set(name, declared);
      list.actions.push(...forecasts);
      if (!isKnown) list.undeclared.push(name);
    } catch (error) {
      report({ subject: `${name}: policy`, ok: false, detail: `Its tools cannot be listed. ${messageOf(error)}` });
    }
  }
  const missed = team.policy ? missedRules(team.policy, declaredBy, [...team.agents.keys()]) : [];
  for (const warning of missed) warn(warning);
  return { ...list, idleRules: [...list.idleRules, ...missed] };
}

export function printPolicy({ actions, undeclared }: PolicyList): void {
  if (actions.length === 0 && undeclared.length === 0) return;
  print();
  if (actions.length > 0) {
    printTable(
      ["AGENT", "ACTION", "RISK", "DECISION", "RULE"],
      actions.map((forecast) => [forecast.agent, forecast.action, forecast.risk, ...rulingCells(forecast)]),
    );
  }
  if (undeclared.length > 0)
    print(
      `The rules also hold for ${undeclared.join(", ")}. To list a module's tools here, give its defineAgent \`actions\`.`,
    );
  print();
}
