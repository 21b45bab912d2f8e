import { handoff, handoffTargets } from "../../../core/agent/handoff.ts";
import { defineTool, type Tool } from "../../../core/tools/tool.ts";
import { type Session, toolName } from "./tool.ts";

/** The choice is only noted here, and acted on once the other calls of the same turn have ended. */
export function handoffTools(session: Session): Tool[] {
  const { task } = session;
  const taken = new Set<string>();
  return handoffTargets(task).map(({ name: peer, description }) => {
    const name = toolName(`handoff_to_${peer}`, taken);
    taken.add(name);
    return defineTool({
      name,
      final: true,
      aliases: ["handoff", `handoff_to_${peer}`],
      description: `Hands the whole request to ${peer}, who then answers in your place. ${peer}: ${description}`,
      input: { type: "object", properties: { reason: { type: "string", description: "Why it is better suited" } } },
      async flow({ reason = "" }) {
        session.handOver ??= () => handoff(task, peer, { reason: String(reason) });
        return "Handed over.";
      },
    });
  });
}
