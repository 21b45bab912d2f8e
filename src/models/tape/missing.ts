import { TeamError } from "../../core/errors.ts";

/** An agent may get over the error, and then only these words in a warning tell of it. */
export const NO_RECORDING = "has no recording";

const CONTEXT_CHARS = 60;
const CHANGE_CHARS = 400;

export function notRecorded(
  code: "model_not_recorded" | "recording_missing",
  what: string,
  difference: string,
): TeamError {
  return new TeamError(code, `${what} ${NO_RECORDING}. ${difference}`.trim(), {
    hint: "If the change is meant, run `a2a-team eval` again with --record.",
  });
}

/** How many characters two texts share at their start, and then at their end. */
function sharedEnds(first: string, second: string): [number, number] {
  const most = Math.min(first.length, second.length);
  let [start, end] = [0, 0];
  while (start < most && first[start] === second[start]) start += 1;
  while (start + end < most && first.at(-1 - end) === second.at(-1 - end)) end += 1;
  return [start, end];
}

/** Where the prompt parts from the recorded one that is most like it. */
export function differenceFrom(recorded: readonly string[], now: string): string {
  const [nearest] = recorded
    .map((text) => ({ text, ends: sharedEnds(text, now) }))
    .sort((a, b) => b.ends[0] + b.ends[1] - a.ends[0] - a.ends[1]);
  if (!nearest) return "Nothing was recorded of this agent with these models.";
  const [start, end] = nearest.ends;
  const around = (text: string): string => {
    const from = Math.max(0, start - CONTEXT_CHARS);
    const to = Math.min(text.length - end + CONTEXT_CHARS, start + CHANGE_CHARS);
    return `${from > 0 ? "…" : ""}${text.slice(from, to).replaceAll("\n", "\\n")}${to < text.length ? "…" : ""}`;
  };
  return `It differs from the nearest:\n- ${around(nearest.text)}\n+ ${around(now)}`;
}
