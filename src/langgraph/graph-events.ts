import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { Serialized } from "@langchain/core/load/serializable";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import type { ChatGeneration, LLMResult } from "@langchain/core/outputs";
import type { Task } from "../core/agent/agent.ts";
import { progressIn } from "../core/text/language.ts";

type Rest = [parent?: string, extra?: Record<string, unknown>, tags?: string[], metadata?: Record<string, unknown>];

/** LangChain's names for the providers whose names differ from ours. */
const PROVIDERS: Record<string, string> = { google_genai: "google", google_vertexai: "google" };

/** Turns a graph's tool starts into progress, and puts its model calls on the run's budget. */
export class GraphEvents extends BaseCallbackHandler {
  readonly name = "a2a-team";
  // A model must wait for its reservation, and must not be called when that is refused.
  override awaitHandlers = true;
  override raiseError = true;
  readonly #task: Task;
  readonly #open = new Map<string, Awaited<ReturnType<Task["meter"]>>>();

  constructor(task: Task) {
    super();
    this.#task = task;
  }

  override async handleChatModelStart(
    _model: Serialized,
    messages: BaseMessage[][],
    run: string,
    ...rest: Rest
  ): Promise<void> {
    const { ls_provider: provider = "unknown", ls_model_name: model = "unknown" } = rest[3] ?? {};
    const prompt = messages.flat().map((message) => message.text);
    const name = `${PROVIDERS[String(provider)] ?? provider}/${model}`;
    this.#open.set(run, await this.#task.meter(name, prompt.join("\n")));
  }

  override handleLLMEnd({ generations }: LLMResult, run: string): void {
    const message = (generations[0]?.[0] as ChatGeneration | undefined)?.message;
    const usage = message && AIMessage.isInstance(message) ? message.usage_metadata : undefined;
    this.#open.get(run)?.(usage && { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens });
    this.#open.delete(run);
  }

  override handleLLMError(_error: unknown, run: string): void {
    this.#open.get(run)?.();
    this.#open.delete(run);
  }

  override handleToolStart(tool: Serialized, _input: string, _run: string, ...rest: unknown[]): void {
    const [, , , name = tool.id.at(-1)] = rest;
    progressIn(this.#task, { en: `Using ${name}`, ko: `${name} 사용 중` });
  }
}
