/** A handle is a run's id and, while it asks, the start of the question's. So an answer never meets a later question. */

const QUESTION_CHARS = 8;

export const HANDLE: RegExp = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?::[\da-f]{8})?/;

export function handleFor(run: string, question: { id: string } | null | undefined): string {
  return question ? `${run}:${question.id.slice(0, QUESTION_CHARS)}` : run;
}

export function runIdOf(handle: string): string {
  return handle.replace(/:.*/s, "");
}
