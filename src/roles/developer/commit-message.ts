const SUBJECT_CHARS = 72;
/** A subject, an empty line and a body, as the model is asked to answer. */
const MESSAGE = new RegExp(`^.{1,${SUBJECT_CHARS}}\\n\\n\\S`);

function subjectOf(request: string): string {
  const [first = ""] = request.trim().split(/\n|(?<=[.!?])\s/);
  const letters = [...first.trim().replace(/\.$/, "")];
  if (letters.length <= SUBJECT_CHARS) return letters.join("") || "Change the code";
  const start = letters.slice(0, SUBJECT_CHARS - 1).join("");
  return `${start.replace(/\s+\S*$/, "")}…`;
}

/** An answer such as "Done." makes a poor subject, so unless it has a message's form, the request gives the subject. */
export function commitMessage(answer: string, request: string, run: string): string {
  const said = answer.trim();
  const parts = MESSAGE.test(said) ? [said.replace(/^#+ /, "")] : [subjectOf(request), said];
  // git takes no NUL, and an escape sequence would play in the terminal of whoever reads the log.
  return `${[...parts, `Run: ${run}`].filter(Boolean).join("\n\n")}\n`.replace(/(?![\n\t])\p{Cc}/gu, "");
}
