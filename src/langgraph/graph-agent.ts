import { AIMessage, type BaseMessage, HumanMessage } from "@langchain/core/messages";
import type { RunnableConfig } from "@langchain/core/runnables";
import { Command, type StateSnapshot } from "@langchain/langgraph";
import type { Agent, Task } from "../core/agent/agent.ts";
import type { Reply } from "../core/agent/content.ts";
import { TeamError } from "../core/errors.ts";
import { derivedId } from "../core/ids.ts";
import { isObject, type Json } from "../core/json.ts";
import type { Records } from "../store/store.ts";
import { GraphEvents } from "./graph-events.ts";
import { TASK_KEY } from "./node-task.ts";
import { RecordSaver } from "./record-saver.ts";

/** What is used of a compiled graph, which may come from the user's own copy of LangGraph. */
export interface Graph {
  channels: Record<string, unknown>;
  checkpointer?: unknown;
  withConfig(config: RunnableConfig): Graph;
  getState(config: RunnableConfig): Promise<StateSnapshot>;
  stream(input: unknown, config: object): Promise<AsyncIterable<[namespace: string[], [BaseMessage, unknown]]>>;
}

const ROUNDS = "langgraph-rounds";

/** The request goes to whichever of these channels the graph has. */
function inputFor({ channels }: Graph, { input }: Task): object {
  const offered = {
    messages: [new HumanMessage(input.text)],
    input: input.text,
    data: input.data ?? null,
    files: input.files ?? [],
  };
  const taken = Object.entries(offered).filter(([name]) => name in channels);
  if (taken.length > 0) return Object.fromEntries(taken);
  if (isObject(input.data)) return input.data;
  throw new TeamError("graph_input_missing", "The graph has no `messages` or `input` channel to take the request.", {
    hint: "Add one to its state, or send the state as a data part.",
  });
}

function replyFrom(values: Record<string, unknown>): string | Reply {
  const { output, messages } = values;
  if (typeof output === "string") return output;
  if (isObject(output) && typeof output.text === "string") return { ...output, text: output.text };
  const last = Array.isArray(messages) ? messages.findLast((message) => AIMessage.isInstance(message)) : undefined;
  return last && output === undefined ? last.text : { text: "", data: (output ?? values) as Json };
}

/** Puts each open `interrupt()` to the person. Undefined when there is none. */
async function answersFor(task: Task, { tasks }: StateSnapshot, round: number): Promise<Command | undefined> {
  const answers = tasks
    .flatMap(({ interrupts, result }) => (result === undefined ? interrupts : []))
    .map(async ({ id, value }) => {
      const question = typeof value === "string" ? value : JSON.stringify(value);
      const { text, data } = await task.ask(question, { key: `${question} ${round} ${id}` });
      return [id, data ?? text];
    });
  return answers.length > 0 ? new Command({ resume: Object.fromEntries(await Promise.all(answers)) }) : undefined;
}

async function streamTokens(task: Task, graph: Graph, input: unknown, config: RunnableConfig): Promise<void> {
  // Each checkpoint is stored before the next node starts, so that a crash repeats no finished node.
  const run = { ...config, streamMode: "messages", subgraphs: true, durability: "sync", signal: task.signal };
  let writing: string | undefined;
  for await (const [, [message]] of await graph.stream(input, { ...run, callbacks: [new GraphEvents(task)] })) {
    if (!AIMessage.isInstance(message) || !message.text) continue;
    task.write(writing === undefined || writing === message.id ? message.text : `\n\n${message.text}`);
    writing = message.id;
  }
}

/** A compiled graph as an agent. The conversation is its thread, and its checkpoints are in the agent's store. */
export function graphAgent(compiled: Graph, records: Records): Agent {
  return async (task) => {
    const thread = task.conversation;
    // A review runs the agent again within one task, with other input, and each such run is a turn of the thread.
    // A retry has the same turn, and so goes on from its last checkpoint, with the same idempotency keys.
    const turn = derivedId(task.origin, task.input.text, task.history.length);
    const saver = new RecordSaver(records, task.id, turn);
    const graph = Object.assign(compiled.withConfig({}), { checkpointer: saver });
    const config = { configurable: { thread_id: thread, [TASK_KEY]: task } };
    if (!(await saver.hasBegun(thread))) {
      await saver.begin(thread, derivedId(task.input.text, task.history.length), task.origin !== task.id);
      await streamTokens(task, graph, inputFor(graph, task), config);
    }
    // Rounds are counted, since a node that asks again until it likes the answer asks under the same id.
    let round = Number((await records.get(ROUNDS, turn)) ?? 0);
    for (;;) {
      const state = await graph.getState(config);
      const answers = await answersFor(task, state, round);
      if (!answers && state.tasks.length === 0) {
        await saver.conclude(thread);
        return replyFrom(state.values);
      }
      await streamTokens(task, graph, answers ?? null, config);
      round += 1;
      await records.put(ROUNDS, turn, String(round), task.id);
    }
  };
}
