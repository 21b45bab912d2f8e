import * as z from "zod";
import type { AgentContext } from "../../../core/agent/context.ts";
import { handoff, handoffTargets } from "../../../core/agent/handoff.ts";
import type { ActionKind } from "../../../core/policy/action.ts";
import { defineTool, type Tool } from "../../../core/tools/tool.ts";
import { riskOfCalling, type Session, toolNamer } from "./tool.ts";

const INPUT = z.object({
  reason: z.string().default("").describe("Why it is better suited"),
  files: z.array(z.string()).default([]).describe("The names of the files of earlier turns that it needs"),
});

export function handoffTo(peer: string, context: AgentContext): ActionKind {
  const name = `handoff_to_${peer}`;
  return { name, aliases: ["handoff", name], risk: riskOfCalling(peer, context) };
}

/** The choice is only noted here, and acted on once the other calls of the same turn have ended. */
export function handoffTools(session: Session): Tool[] {
  const { task, workspace, consentFor } = session;
  const nameFor = toolNamer();
  return handoffTargets(task).map((card) => {
    const { name: peer, description } = card;
    const action = handoffTo(peer, session.context);
    return defineTool({
      ...action,
      name: nameFor(action.name),
      final: true,
      description: `Hands the whole request to ${peer}, who then answers in your place. ${peer}: ${description}`,
      input: INPUT,
      async flow({ reason, files }) {
        const earlier = workspace.files.filter((file) => files.includes(file.name));
        const searchConsent = await consentFor(card);
        session.handOver ??= () => handoff(task, peer, { reason, files: earlier, hints: { searchConsent } });
        return "Handed over.";
      },
    });
  });
}
