/** A run's question as a form. The run's handle is all the state that there is, and only its owner can use that. */

import * as z from "zod";
import { hasCode } from "../../../core/errors.ts";
import type { Question } from "../../../core/task/extension.ts";
import type { TaskView } from "../../../core/task/task-view.ts";
import type { Visit } from "../core/entrance.ts";
import { answer, decision, handleOf, open, type Run } from "../core/run.ts";
import { phrasesFor, questionText } from "../core/wording.ts";

const accepted = z.object({
  action: z.literal("accept"),
  content: z.object({ approve: z.boolean().optional(), answer: z.string().optional() }),
});

/** An approval has a field, since some clients accept a form with none unasked. */
export function formFor(view: TaskView, question: Question): { method: string; params: object } {
  const say = phrasesFor(view);
  const properties =
    question.kind === "approval"
      ? { approve: { type: "boolean", title: say.approve, default: false } }
      : { answer: { type: "string", title: say.answer } };
  const requestedSchema = { type: "object", properties, required: Object.keys(properties) };
  return { method: "elicitation/create", params: { message: questionText(question, say), requestedSchema } };
}

export async function cancel({ services, context }: Visit, id: string): Promise<void> {
  await services.handler.cancel({ id }, context).catch((error: unknown) => {
    if (!hasCode(error, "task_not_cancelable", "task_not_found")) throw error;
  });
}

/** A form that is declined or dismissed denies an approval, and ends a run that cannot go on without its answer. */
export async function submitForm(visit: Visit, handle: string, response: unknown): Promise<Run> {
  const view = await open(visit, handle);
  const { approve, answer: text } = accepted.safeParse(response).data?.content ?? {};
  if (text !== undefined) return answer(visit, view, handle, [{ text }]);
  if (view.question?.kind !== "input" || handleOf(view) !== handle)
    return answer(visit, view, handle, decision(!!approve));
  await cancel(visit, view.identity.id);
  return { view: await open(visit, handle) };
}
