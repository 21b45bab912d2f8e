import type { Agent } from "../../core/agent.ts";
import type { ChatMessage } from "../../core/model.ts";

export function assistantAgent({ instruction }: { instruction?: string | undefined }): Agent {
  return async (task) => {
    const messages = task.history.flatMap(({ input, reply }): ChatMessage[] =>
      reply?.text
        ? [
            { role: "user", text: input.text },
            { role: "assistant", text: reply.text },
          ]
        : [],
    );
    task.write("", { basis: "model" });
    const { text } = await task.generate({ system: instruction, messages, text: task.input.text, stream: true });
    return { text, basis: "model" };
  };
}
