import type { AgentContext } from "../../core/agent/context.ts";
import { TeamError } from "../../core/errors.ts";
import type { ActionKind } from "../../core/policy/action.ts";
import { callOf } from "../../core/policy/named-actions.ts";
import { matches } from "../../core/policy/rules.ts";
import { suggest } from "../../core/schema/problem.ts";

const bare = (text: string): string => text.replace(/[\s._/-]/g, "");

/** An entry of `approve` that only nearly names a tool would let that tool run unasked. */
export function refuseMisspelt(tools: readonly ActionKind[], { name: agent, approve, calls }: AgentContext): void {
  const fits = (entry: string, { name, aliases = [] }: ActionKind): boolean =>
    [name, ...aliases].some((known) => matches(entry, known));
  const known = [...tools, ...calls.map(({ name }) => callOf(name))];
  const unasked = tools.filter((tool) => tool.risk !== "read" && !approve.some((entry) => fits(entry, tool)));
  for (const entry of approve.filter((entry) => !known.some((action) => fits(entry, action)))) {
    const meant = unasked.find(
      ({ name }) => matches(`${bare(entry)}*`, bare(name)) || suggest(entry, [name]).endsWith("?"),
    );
    if (!meant) continue;
    const message = `"${entry}" (in agents.${agent}.approve) names no tool, so ${meant.name} would run unasked.`;
    throw new TeamError("agent_invalid", message, { hint: `Write ${meant.name} in its place, or remove the entry.` });
  }
}
