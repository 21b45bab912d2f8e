import type { Agent, Task } from "../../core/agent/agent.ts";
import type { Reply } from "../../core/agent/content.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import { TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import type { Generation } from "../../core/model/model.ts";
import { warnIn } from "../../core/text/language.ts";
import { handedSources } from "../evidence/findings.ts";
import { basisOf, References, withCited } from "../evidence/references.ts";
import { consentReader } from "../peers/search-consent.ts";
import { promptFor } from "./prompt.ts";
import type { Toolbox } from "./toolbox.ts";
import type { Session } from "./tools/tool.ts";
import { Workspace } from "./workspace.ts";

function replyOf(task: Task, { text, truncated, model }: Generation, session: Session): Reply {
  const { workspace, references, informed } = session;
  if (truncated)
    warnIn(task, {
      en: `The output token limit cut ${model}'s answer short. Raise its max_output_tokens.`,
      ko: `출력 토큰 한도 때문에 ${model}의 답변이 중간에 끊겼습니다. max_output_tokens를 늘리세요.`,
    });
  const files = workspace.deliver(text, truncated, (problem) => warnIn(task, problem));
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
    // Recorded, so that a run ends under the options that it began with. A retry is a new task, and takes the new ones.
    const settings = await task.step("settings", async () => ({ instruction, servers: toolbox.servers }), {
      key: task.id,
    });
    const turns = [...(await task.olderTurns()), ...task.history];
    const workspace = await Workspace.open(turns, task.input);
    const session: Session = {
      task,
      context,
      workspace,
      references: new References(handedSources(task)),
      consentFor: consentReader(task),
      informed: false,
    };
    const { unshown, ...conversation } = await promptFor(settings.instruction, turns, session);
    const tools = await toolbox.toolsFor(session, { servers: settings.servers, unshown });
    // The key leaves out the list of tools, which may differ after a restart.
    const prompt = { ...conversation, stream: true, key: `answer ${derivedId(conversation.system, task.input.text)}` };
    if (tools.length === 0) {
      if (!session.informed) task.write("", { basis: "model" });
      return replyOf(task, await task.generate(prompt), session);
    }
    const last = await task.generate({ ...prompt, tools });
    session.informed ||= last.toolsCalled === true;
    return session.handOver ? session.handOver() : replyOf(task, last, session);
  };
}
