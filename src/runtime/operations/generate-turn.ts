import { TeamError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import type { CarriedOver, ChatMessage, Generation, Prompt } from "../../core/model/model.ts";
import { assistantMessage } from "../../core/model/prompt.ts";
import { parseWith, toAnswerSchema, toJsonSchema } from "../../core/schema/standard-schema.ts";
import { unawaited } from "../../core/waiting.ts";

/** How often in a row a model is told that its tool call was broken. */
const MAX_CORRECTIONS = 2;

/** One journalled model call. `schema` is the prompt's schema as its author gave it, which checks the answer. */
export type CallModel = (prompt: Prompt, schema: Prompt["schema"]) => Promise<Generation>;

function withJsonSchemas(prompt: Prompt): Prompt {
  const tools = prompt.tools?.map((tool) => ({
    ...tool,
    input: toJsonSchema(tool.input, `The input of ${tool.name}`),
  }));
  return { ...prompt, ...(tools && { tools }), ...(prompt.schema && { schema: toAnswerSchema(prompt.schema) }) };
}

/** The prompt, continued by a reply whose calls were all broken. */
function continued({ text, files, key, ...prompt }: Prompt, reply: Generation): Prompt {
  const asked: ChatMessage[] = text === undefined && !files ? [] : [{ role: "user", text: text ?? "", files }];
  const messages = [...(prompt.messages ?? []), ...asked, assistantMessage(reply)];
  return { ...prompt, messages, key: key && `${key} again` };
}

/** One task's `generate`: it calls the model until that gives an answer, or tool calls that can be run. */
export function turnGenerator(callModel: CallModel): (input: string | Prompt) => Promise<Generation> {
  // A program may build its messages from `text` and `toolCalls` alone, so the rest of each reply is kept by its calls.
  const carried = new Map<string, CarriedOver>();
  const whole = (message: ChatMessage): ChatMessage => {
    if (message.role !== "assistant" || "providerData" in message) return message;
    const known = message.toolCalls?.map((call) => carried.get(JSON.stringify([call.id, call.name]))).find(Boolean);
    return known ? { ...known, ...message } : message;
  };

  async function generate(given: Prompt): Promise<Generation> {
    let prompt = withJsonSchemas({ ...given, ...(given.messages && { messages: given.messages.map(whole) }) });
    for (let corrections = 0; ; corrections += 1) {
      const reply = await callModel(prompt, given.schema);
      const { toolCalls, providerData, invalidToolCalls } = reply;
      for (const { id, name } of providerData || invalidToolCalls ? toolCalls : [])
        carried.set(JSON.stringify([id, name]), { providerData, invalidToolCalls });
      if (toolCalls.length > 0) return reply;
      if (!invalidToolCalls) {
        // The journal keeps what the model wrote, since a Standard Schema's output need not be JSON.
        if (!given.schema || given.schema === prompt.schema) return reply;
        return { ...reply, data: (await parseWith(given.schema, reply.data)).value as Json };
      }
      if (corrections === MAX_CORRECTIONS) {
        throw new TeamError("output_invalid", `${reply.model} keeps writing tool calls whose arguments are not JSON.`, {
          hint: "None was run. Try again, or use a model that is better at calling tools.",
        });
      }
      prompt = continued(prompt, reply);
    }
  }

  return (input) => unawaited(generate(typeof input === "string" ? { text: input } : input));
}
