import type { RunnableConfig } from "@langchain/core/runnables";
import type { Step, StepOptions, Task } from "../core/agent/agent.ts";
import { toContent } from "../core/agent/content.ts";
import { TeamError } from "../core/errors.ts";
import { derivedId } from "../core/ids.ts";
import { toParts, whenRead } from "../core/task/parts.ts";
import { withTools } from "../core/tools/with-tools.ts";

export const TASK_KEY = "a2a_team_task";

/**
 * The task that a node runs for. Its operations are keyed by this run of this node, so that after a crash
 * the node gets its own recorded results and not those of an earlier pass through a loop.
 */
export function taskOf({ configurable }: RunnableConfig): Task {
  const task: Task | undefined = configurable?.[TASK_KEY];
  if (!task) {
    throw new TeamError("task_missing", "This graph is not running as an agent of a team.", {
      hint: "Name its module under `run` in a team file, and pass the node's config to taskOf.",
    });
  }
  const keyed = (...identity: unknown[]): string => derivedId(configurable?.checkpoint_ns, ...identity);
  return withTools({
    ...task,
    call: (peer, input, options) =>
      whenRead(toContent(input), (sent) =>
        task.call(peer, sent, { ...options, key: keyed(options?.key ?? toParts(sent)) }),
      ),
    generate(input) {
      const prompt = typeof input === "string" ? { text: input, key: undefined } : input;
      return task.generate({ ...prompt, key: keyed(prompt.key ?? prompt) });
    },
    ask: (question, options) => task.ask(question, { ...options, key: keyed(options?.key ?? question) }),
    approve: (action, details, options) => task.approve(action, details, { ...options, key: keyed(options?.key) }),
    act: (action, run) => task.act({ ...action, key: keyed(action.key) }, run),
    sleep: (time, options) => task.sleep(time, { ...options, key: keyed(options?.key) }),
    waitFor: (name, options) => task.waitFor(name, { ...options, key: keyed(options?.key) }),
    emit: (name, data, options) => task.emit(name, data, { key: keyed(options?.key ?? [data]) }),
    step: (name: string, run: (step: Step) => Promise<never>, options?: StepOptions) =>
      task.step(name, run, { ...options, key: options?.key === undefined ? keyed() : keyed(options.key) }),
  });
}
