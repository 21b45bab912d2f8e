/** The team file's `approve:` list. */

import type { Slice } from "../config/slice.ts";
import type { Agent, Step, StepOptions, Task } from "../core/agent/agent.ts";
import { toContent } from "../core/agent/content.ts";
import { TeamError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import type { Json } from "../core/json.ts";
import { withBytes } from "../core/task/parts.ts";
import { literal } from "../core/text/patterns.ts";
import { TOOL_STEPS } from "../core/tools/tool.ts";

function matches(pattern: string, name: string): boolean {
  return new RegExp(`^${pattern.split("*").map(literal).join(".*")}$`, "is").test(name);
}

export function needsApproval({ settings }: Pick<Slice, "settings">, name: string): boolean {
  return settings.approve.some((pattern) => matches(pattern, name));
}

/** Holds an agent's listed calls, and a module's listed steps, until the person approves. The loop asks for tools. */
export function withApprovals(agent: Agent, slice: Pick<Slice, "settings">): Agent {
  if (slice.settings.approve.length === 0) return agent;
  const guarded = (task: Task): Task => {
    async function approved(action: string, details?: Json, key?: string): Promise<void> {
      if (await task.approve(action, details, { key })) return;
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
          await approved(`call ${peer}`, { text, data, files: named });
        }
        return task.call(peer, input, options);
      },
      async step(name: string, run: (step: Step) => Promise<never>, options?: StepOptions) {
        if (slice.settings.run && !TOOL_STEPS.has(run) && needsApproval(slice, name))
          await approved(name, undefined, options?.key);
        return task.step(name, run, options);
      },
    };
  };
  return (task) => agent(guarded(task));
}
