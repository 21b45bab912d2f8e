import type { AgentContext } from "../../../core/agent/context.ts";
import { hasCode, messageOf } from "../../../core/errors.ts";
import type { ActionKind } from "../../../core/policy/action.ts";
import { defineTool, type Tool } from "../../../core/tools/tool.ts";
import { handedData } from "../../peers/handed-data.ts";
import { riskOfCalling, type Session, toolNamer } from "./tool.ts";

const INPUT = {
  type: "object",
  properties: {
    request: { type: "string", description: "The whole request, since the agent sees nothing else" },
    data: { description: "JSON for an agent whose skills have an input schema" },
    files: { type: "array", items: { type: "string" }, description: "The names of the files that it needs" },
  },
  required: ["request"],
};

export function askOf(peer: string, context: AgentContext): ActionKind {
  return { name: `ask_${peer}`, aliases: [`ask_${peer}`], risk: riskOfCalling(peer, context) };
}

/** Each agent that this one may call, as a tool whose result returns to the model. */
export function peerTools({ task: { peers }, context, workspace, references, consentFor }: Session): Tool[] {
  const nameFor = toolNamer();
  return peers.map((card) => {
    const { name: peer, description, skills } = card;
    const action = askOf(peer, context);
    const schemas = skills.flatMap(({ input }) => (input ? ` Its data: ${JSON.stringify(input)}` : []));
    return defineTool({
      ...action,
      name: nameFor(action.name),
      description: `Asks ${peer}, and returns its answer. ${peer}: ${description}${schemas.join("")}`,
      input: INPUT,
      async flow({ request, data, files: wanted = [] }, task) {
        const names = wanted as string[];
        const files = workspace.files.filter((file) => names.includes(file.name));
        const absent = names.find((given) => !files.some((file) => file.name === given));
        if (absent) return `Error: there is no file ${absent}.`;
        const hints = { searchConsent: await consentFor(card) };
        const content = { text: String(request), data: handedData(data, task.input.data), files };
        const reply = await task
          .call(peer, content, { hints })
          .catch((error: unknown) => (hasCode(error, "declined") ? messageOf(error) : Promise.reject(error)));
        if (typeof reply === "string") return `${peer} declined: ${reply}`;
        const numbers = (reply.sources ?? []).map((source) => references.add(source));
        const text = references.adopt(reply.text, reply.sources ?? []);
        const delivered = (reply.files ?? []).flatMap(({ name, bytes, mediaType }) => {
          if (bytes) workspace.add(name, bytes, mediaType);
          return bytes ? `The file ${name} goes out with your answer.` : [];
        });
        const sources = numbers.length > 0 && `Sources: ${numbers.map((number) => `[${number}]`).join(" ")}`;
        return [text, reply.data !== undefined && JSON.stringify(reply.data), sources, ...delivered]
          .filter(Boolean)
          .join("\n");
      },
    });
  });
}
