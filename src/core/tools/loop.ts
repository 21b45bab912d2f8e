import type { Task } from "../agent/agent.ts";
import { hasCode, TeamError } from "../errors.ts";
import { derivedId } from "../ids.ts";
import type { AgentPrompt, ChatMessage, Generation } from "../model/model.ts";
import {
  assistantMessage,
  estimatePromptTokens,
  estimateTokens,
  messageDigest,
  PICTURE_TOKENS,
} from "../model/prompt.ts";
import { toAnswerSchema, toJsonSchema } from "../schema/standard-schema.ts";
import { warnIn } from "../text/language.ts";
import { clipped } from "./results.ts";
import { ToolRunner } from "./runner.ts";
import { isRunnable, type Tool } from "./tool.ts";

/** Holds even when the team file lifts the limit on model calls. */
const MAX_TURNS = 200;
/** The rest of the window is for the answer, and for the error in estimating. */
const PROMPT_SHARE = 0.75;
const SHORTENED_CHARS = 400;

export interface LoopSettings {
  /** The model's window, if the team file states it. */
  contextTokens: number | undefined;
}

function checkedTools(tools: readonly Tool[]): readonly Tool[] {
  const idle = tools.find((tool): boolean => !isRunnable(tool));
  const twice = tools.find(({ name }, index) => tools.findIndex((other) => other.name === name) < index);
  if (!idle && !twice) return tools;
  const fault = idle
    ? `The tool ${idle.name} has no run or flow, and others have.`
    : `Two tools are named ${twice?.name}.`;
  throw new TeamError("tool_invalid", fault, { hint: "Give each tool a name of its own, and a run or a flow." });
}

/** Shortens tool results, the oldest first, until about `excessTokens` are saved. Tells whether it shortened any. */
function shorten(messages: ChatMessage[], excessTokens: number): boolean {
  let left = excessTokens;
  for (const [index, message] of messages.entries()) {
    if (left <= 0) break;
    if (message.role !== "tool" || (message.text.length <= 2 * SHORTENED_CHARS && !message.files)) continue;
    const text = `${clipped(message.text, SHORTENED_CHARS)}\n[Shortened to fit. Call the tool again if you need the rest.]`;
    left -=
      Math.max(1, estimateTokens(message.text) - estimateTokens(text)) + (message.files?.length ?? 0) * PICTURE_TOKENS;
    messages[index] = Object.freeze({ role: "tool", toolCallId: message.toolCallId, text });
  }
  return left < excessTokens;
}

/** One model call, within the window that is stated or that the provider turns out to have. */
async function turn(
  task: Task,
  prompt: AgentPrompt & { messages: ChatMessage[] },
  { contextTokens }: LoopSettings,
): Promise<Generation> {
  const makeRoom = (excessTokens: number): boolean => {
    if (!shorten(prompt.messages, excessTokens)) return false;
    warnIn(task, {
      en: "The conversation outgrew the model's window, so older tool results were shortened.",
      ko: "대화가 모델의 컨텍스트 한도를 넘어 이전 도구 결과를 줄였습니다.",
    });
    return true;
  };
  if (contextTokens) makeRoom(estimatePromptTokens(prompt) - contextTokens * PROMPT_SHARE);
  for (;;) {
    try {
      return await task.generate({ ...prompt, messages: [...prompt.messages] });
    } catch (error) {
      if (!hasCode(error, "model_context_full") || !makeRoom(estimatePromptTokens(prompt) / 2)) throw error;
    }
  }
}

/**
 * Calls the model, and each turn's tools in parallel, until it answers. It keeps nothing of its own: all that it does
 * is an operation of `task`, so the journal, the budget, approvals and review hold for it as for any agent's code.
 */
export async function toolLoop(task: Task, given: AgentPrompt, settings: LoopSettings): Promise<Generation> {
  const { text, files, key, ...prompt } = given;
  const tools = checkedTools(prompt.tools ?? []);
  const runner = new ToolRunner(tools, task);
  const offered = tools.map(({ name, description, input }) => ({
    name,
    description,
    input: toJsonSchema(input, `The input of ${name}`),
  }));
  const messages: ChatMessage[] = [];
  // Each turn is named in the journal by the name of the last and what is new, so that naming it costs no more later.
  let digest = derivedId(prompt.system, offered, prompt.schema && toAnswerSchema(prompt.schema));
  const add = (message: ChatMessage, keyText = message.text): void => {
    const frozen = Object.freeze({ ...message });
    messages.push(frozen);
    digest = derivedId(digest, messageDigest(keyText === message.text ? frozen : { ...message, text: keyText }));
  };
  for (const message of prompt.messages ?? []) add(message);
  if (text !== undefined || files) add({ role: "user", text: text ?? "", files });
  for (let turns = 0; turns < MAX_TURNS; turns += 1) {
    const name = key ? `${key} ${turns}` : `turn ${turns + 1}, ${digest.slice(0, 16)}`;
    const reply = await turn(task, { ...prompt, messages, tools: offered, key: name }, settings);
    const results = await Promise.all(
      reply.toolCalls.map(async (call) => ({ toolCallId: call.id, ...(await runner.run(call)) })),
    );
    if (results.length === 0 || runner.finished) return { ...reply, toolsCalled: runner.ranAny };
    add(assistantMessage(reply));
    for (const { keyText, ...result } of results) add({ role: "tool", ...result }, keyText);
  }
  throw new TeamError("tool_loop", `The model was still calling tools after ${MAX_TURNS} turns.`, {
    hint: "Ask for less at once.",
  });
}
