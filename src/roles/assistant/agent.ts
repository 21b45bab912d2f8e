import type { Agent, Task } from "../../core/agent/agent.ts";
import type { Reply } from "../../core/agent/content.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import { TeamError } from "../../core/errors.ts";
import type { Generation } from "../../core/model/model.ts";
import { handedSources } from "../findings.ts";
import { basisOf, References, withCited } from "../references.ts";
import { promptFor } from "./prompt.ts";
import type { Toolbox } from "./toolbox.ts";
import type { Session } from "./tools/tool.ts";
import { Workspace } from "./workspace.ts";

function replyOf(task: Task, { text, truncated, model }: Generation, session: Session): Reply {
  const { workspace, references, informed } = session;
  if (truncated) task.warn(`The output token limit cut ${model}'s answer short. Raise its max_output_tokens.`);
  const files = workspace.deliver(text, truncated, (problem) => task.warn(problem));
  if (!text.trim() && files.length === 0) {
    throw new TeamError("output_invalid", `${model} gave an empty answer.`, {
      hint: "Try again, or use another model.",
    });
  }
  if (references.sources.length === 0) return { text, files, basis: informed ? undefined : "model" };
  const cited = withCited(text, references.sources);
  return { ...cited, files, basis: basisOf(cited.sources) };
}

export function assistantAgent(instruction: string | undefined, toolbox: Toolbox, context: AgentContext): Agent {
  return async (task) => {
    const workspace = await Workspace.open(task);
    const session: Session = {
      task,
      context,
      workspace,
      references: new References(handedSources(task)),
      informed: false,
    };
    const prompt = await promptFor(instruction, session);
    const tools = await toolbox.toolsFor(session);
    if (tools.length === 0) {
      if (!session.informed) task.write("", { basis: "model" });
      return replyOf(task, await task.generate({ ...prompt, stream: true }), session);
    }
    const last = await task.generate({ ...prompt, tools, stream: true });
    session.informed ||= last.toolsCalled === true;
    return session.handOver ? session.handOver() : replyOf(task, last, session);
  };
}
