/** The team file's `approve:` list. */

import { unknownGroupHint } from "../config/groups.ts";
import type { Slice } from "../config/slice.ts";
import type { Agent, Step, StepOptions, Task } from "../core/agent/agent.ts";
import { toContent } from "../core/agent/content.ts";
import { TeamError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import type { Json } from "../core/json.ts";
import type { ApprovalRules } from "../core/task/approval.ts";
import { withBytes } from "../core/task/parts.ts";
import { literal } from "../core/text/patterns.ts";
import { TOOL_STEPS } from "../core/tools/tool.ts";

function matches(pattern: string, name: string): boolean {
  return new RegExp(`^${pattern.split("*").map(literal).join(".*")}$`, "is").test(name);
}

export function needsApproval({ settings }: Pick<Slice, "settings">, name: string): boolean {
  return settings.approve.some(({ action }) => matches(action, name));
}

export function approvalRules({ settings, groups }: Pick<Slice, "settings" | "groups">): ApprovalRules {
  return {
    groupsFor: (names) =>
      settings.approve.flatMap(({ action, by }) => (by && names.some((name) => matches(action, name)) ? [by] : [])),
    requireGroup(group) {
      if (typeof group === "string" && group !== "" && (groups?.includes(group) ?? true)) return;
      throw new TeamError(
        "group_unknown",
        `task.approve was given ${JSON.stringify(group)} as \`by\`, which is no group.`,
        {
          hint: groups && typeof group === "string" ? unknownGroupHint(group, groups) : "Give the name of one group.",
        },
      );
    },
  };
}

/** Holds an agent's listed calls, and a module's listed steps, until they are approved. The loop asks for tools. */
export function withApprovals(agent: Agent, slice: Pick<Slice, "settings" | "groups">): Agent {
  if (slice.settings.approve.length === 0) return agent;
  const guarded = (task: Task): Task => {
    async function approved(name: string, action: string, details?: Json, key?: string): Promise<void> {
      if (await task.approve(action, details, { key, aliases: [name] })) return;
      const groups = [...new Set(approvalRules(slice).groupsFor([name, action]))];
      if (groups.length > 0) {
        throw new TeamError("not_approved", `This was not approved by ${groups.join(" and ")}: ${action}.`, {
          hint: "The run's timeline says who denied it. A retry asks again.",
        });
      }
      throw new TeamError("not_approved", `The person did not approve: ${action}.`, {
        hint: "Ask again, and answer yes.",
      });
    }
    return {
      ...task,
      async call(peer, input, options) {
        if (needsApproval(slice, peer)) {
          const { text, data = null, files = [] } = await withBytes(toContent(input));
          const named = files.map(({ name, url, bytes }) => ({ name, content: url ?? sha256(bytes ?? "") }));
          await approved(peer, `call ${peer}`, { text, data, files: named });
        }
        return task.call(peer, input, options);
      },
      async step(name: string, run: (step: Step) => Promise<never>, options?: StepOptions) {
        if (slice.settings.run && !TOOL_STEPS.has(run) && needsApproval(slice, name))
          await approved(name, name, undefined, options?.key);
        return task.step(name, run, options);
      },
    };
  };
  return (task) => agent(guarded(task));
}
