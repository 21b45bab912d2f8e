import * as z from "zod";
import type { TaskSummary } from "../../../core/task/extension.ts";
import { isEnded, type TaskState, WIRE_STATES } from "../../../core/task/wire.ts";

const text = z.string();
const amount = z.number().min(0);
const texts = z.array(text);
const tokens = z.object({ inputTokens: amount, outputTokens: amount });
const error = z.object({ code: text, message: text, hint: text.optional(), transient: z.boolean().optional() });
const question = z.object({
  id: text,
  kind: z.enum(["input", "approval"]),
  text,
  details: z.unknown().optional(),
  until: z.iso.datetime().optional(),
});
const state = z.enum(Object.keys(WIRE_STATES) as TaskState[]).refine(isEnded);
const parts = z.array(z.looseObject({ text: text.optional() }));

function entry<Shape extends z.ZodRawShape>(type: string, shape: Shape): z.ZodObject {
  return z.object({
    type: z.literal(type),
    seq: amount,
    at: amount,
    agent: text,
    task: text,
    via: text.optional(),
    ...shape,
  });
}

const timelineEntry = z.discriminatedUnion("type", [
  entry("task_started", {}),
  entry("task_ended", { state, error: error.optional() }),
  entry("progress", { text }),
  entry("warning", { text }),
  entry("note", { kind: text, data: z.unknown() }),
  entry("call_started", { call: text, peer: text, message: z.looseObject({ parts }) }),
  entry("call_ended", { call: text, peer: text, state, metered: z.boolean(), parts: parts.optional() }),
  entry("model_started", { id: text, model: text }),
  entry("model_finished", {
    id: text,
    charged: z.boolean(),
    model: text.optional(),
    tokens: tokens.optional(),
    costUsd: amount.optional(),
  }),
  entry("question_asked", { question }),
  entry("question_answered", { id: text }),
]);

const source = z.looseObject({ file: text, url: text, title: text, quote: text, page: amount }).partial();

const summary = {
  agent: text,
  title: text,
  createdAt: text,
  durationMs: amount,
  agents: texts,
  models: texts,
  warnings: texts,
  basis: z.enum(["documents", "web", "model", "mixed", "none"]).nullable(),
  review: z.enum(["passed", "rejected", "unchecked", "none"]),
  usage: tokens.extend({ modelCalls: amount, costUsd: amount.nullable(), complete: z.boolean() }),
} satisfies { [Field in keyof TaskSummary]?: z.ZodType<TaskSummary[Field]> };

/** What another team's agent says under our extension. It goes into our log and ledger, so its form must be ours. */
export const taskData: z.ZodType<object> = z
  .object({
    ...summary,
    seq: amount,
    question: question.nullable(),
    waiting: z
      .object({
        kind: z.enum(["sleep", "event", "approval"]),
        name: text.optional(),
        until: z.iso.datetime().optional(),
      })
      .nullable(),
    error: error.nullable(),
    sources: z.array(source),
    verdicts: z.array(z.looseObject({ reviewer: text, outcome: text, checks: z.array(z.looseObject({})) })),
    attached: z.looseObject({}),
    // An entry of a kind that a later release adds is left out.
    timeline: z.array(z.unknown()).transform((all) => all.flatMap((one) => timelineEntry.safeParse(one).data ?? [])),
  })
  .partial();
