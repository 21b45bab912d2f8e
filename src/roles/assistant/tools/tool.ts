import type { Task } from "../../../core/agent/agent.ts";
import type { Reply } from "../../../core/agent/content.ts";
import type { AgentContext } from "../../../core/agent/context.ts";
import type { Risk } from "../../../core/policy/action.ts";
import type { References } from "../../evidence/references.ts";
import type { ConsentFor } from "../../peers/search-consent.ts";
import type { Workspace } from "../workspace.ts";

/** What the tools of one task share. It is rebuilt from the journal's results on a replay. */
export interface Session {
  task: Task;
  context: AgentContext;
  workspace: Workspace;
  references: References;
  consentFor: ConsentFor;
  /** The model was given more than the request, so the answer is not from it alone. */
  informed: boolean;
  /** Set once the model has chosen a peer to take over. */
  handOver?: () => Promise<Reply>;
}

/** An agent of the team is under the policy itself, so asking it risks nothing that the rules do not see. */
export function riskOfCalling(peer: string, { calls }: Pick<AgentContext, "calls">): Risk {
  return calls.some(({ name, outside }) => name === peer && !outside) ? "reversible" : "irreversible";
}

/** Providers take only these characters, and at most 64. Long names often differ only at their ends. */
export function toolName(wanted: string, taken: ReadonlySet<string>): string {
  const plain = wanted.replace(/[^\w-]/g, "_").replace(/^(.{29}).{2,}(.{30})$/, "$1_$2");
  let name = plain;
  for (let copy = 2; taken.has(name); copy += 1) name = `${plain}_${copy}`;
  return name;
}
