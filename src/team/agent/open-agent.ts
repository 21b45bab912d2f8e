import type { Slice } from "../../config/slice.ts";
import type { Agent } from "../../core/agent/agent.ts";
import type { AgentDefinition } from "../../core/agent/define-agent.ts";
import { messageOf, TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import type { Logger } from "../../core/redaction/logger.ts";
import type { Schema } from "../../core/schema/schema.ts";
import { parseWith } from "../../core/schema/standard-schema.ts";
import { type Language, languageOf } from "../../core/text/language.ts";
import type { AgentHooks } from "../../server/services.ts";
import type { Store } from "../../store/store.ts";
import { contextOf } from "./agent-context.ts";
import { optionsOf } from "./agent-options.ts";

export interface OpenAgent extends AgentHooks {
  run: Agent;
  /** Adds the definition's `deliver`, around an agent whose replies have been through review. */
  delivering(reviewed: Agent): Agent;
  revision: number;
  /** Throws if a request's data cannot be taken. */
  checkInput: ((data: unknown) => Promise<unknown>) | undefined;
  close(): Promise<void>;
}

const UNDELIVERED: Record<Language, (agent: string) => string> = {
  en: (agent) => `The work of ${agent} has not passed review, so it was not delivered. It is only in this result.`,
  ko: (agent) => `${agent}의 작업이 검토를 통과하지 못해 반영하지 않았습니다. 작업은 이 결과에만 있습니다.`,
};

async function parsed(side: "input" | "output", schema: Schema, data: unknown): Promise<unknown> {
  const { value, problem } = await parseWith(schema, data);
  if (!problem) return value;
  throw new TeamError(
    `skill_${side}_invalid`,
    `The ${side} is not valid: ${data === undefined ? "there is no data" : problem}`,
    {
      hint:
        side === "input"
          ? "Send data that fits the schema on the agent's card, as with `ask --data JSON`."
          : "Return `data` that fits the agent's `output`.",
    },
  );
}

/** Binds a definition to its options and its resources. */
export async function openAgent(
  definition: AgentDefinition,
  slice: Slice,
  log: Logger,
  store?: Store,
): Promise<OpenAgent> {
  const { input, output, revision = 1 } = definition;
  const options = await optionsOf(definition, slice);
  const context = contextOf(slice, log, store);
  const resources = await (async () => definition.open?.(options, context))().catch((error: unknown) => {
    if (error instanceof TeamError) throw error;
    throw new TeamError("agent_invalid", `${slice.name} cannot open its resources: ${messageOf(error)}`, {
      hint: "Provide what its `open` needs, or correct its options.",
      cause: error,
    });
  });
  return {
    async run(task) {
      // The task is this run's own copy, which its tools' flows are given too.
      if (input) Object.assign(task, { input: { ...task.input, data: await parsed("input", input, task.input.data) } });
      const returned = await definition.run(task, options, resources);
      if (!output) return returned as Awaited<ReturnType<Agent>>;
      const reply = isObject(returned) ? returned : {};
      return { text: "", ...reply, data: (await parsed("output", output, reply.data)) as never };
    },
    delivering(reviewed) {
      if (!definition.deliver) return reviewed;
      return async (task) => {
        const returned = await reviewed(task);
        const reply = typeof returned === "object" ? returned : { text: returned ?? "" };
        if (!slice.settings.review || reply.review === "passed") await definition.deliver?.(task, reply, resources);
        else task.warn(UNDELIVERED[languageOf(task.input.text)](slice.name));
        return returned;
      };
    },
    revision,
    checkInput: input && ((data) => parsed("input", input, data)),
    probe: async () => (await definition.probe?.(options, context)) ?? [],
    status: async (viewer) => (await definition.status?.(resources, viewer)) ?? null,
    documents: definition.documents?.(resources),
    erasable: async (erased) => definition.erasable?.(resources, erased),
    close: async () => void (await definition.close?.(resources)),
  };
}
