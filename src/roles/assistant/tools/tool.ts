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

/** Gives each tool a distinct name that providers accept: at most 64 letters, digits, dashes and underscores. */
export function toolNamer(reserved: readonly string[] = []): (wanted: string) => string {
  const taken = new Set(reserved);
  return (wanted) => {
    // Long names often differ only at their ends, so the middle is cut.
    const plain = wanted.replace(/[^\w-]/g, "_").replace(/^(.{29}).{2,}(.{30})$/, "$1_$2");
    let name = plain;
    for (let copy = 2; taken.has(name); copy += 1) name = `${plain}_${copy}`;
    taken.add(name);
    return name;
  };
}
