/** Open models write their reasoning before the answer, between tags that not every server takes out. */

const OPENING_TAGS = ["<think>", "<thinking>"];
const LEADING_BLOCKS = /^(?:\s*<(think|thinking)>[\s\S]*?(?:<\/\1>|$))+\s*/;
/** A chat template may have written the opening tag into the prompt. The closing one then stands on a line of its own. */
const LONE_CLOSING_TAG = /^<\/think>[ \t]*(?:\r?\n|$)\s*/m;

export function withoutThinking(text: string): string {
  const answer = text.replace(LEADING_BLOCKS, "");
  const closing = answer === text ? LONE_CLOSING_TAG.exec(text) : null;
  if (!closing) return answer;
  const before = text.slice(0, closing.index);
  const isQuoted = before.includes("<think>") || before.split("```").length % 2 === 0;
  return isQuoted ? text : text.slice(closing.index + closing[0].length);
}

/** Passes on a reply's chunks from where its answer begins. */
export function answerChunks(onText: (chunk: string) => void): (chunk: string) => void {
  let held: string | undefined = "";
  return (chunk) => {
    if (held === undefined) return onText(chunk);
    held += chunk;
    const answer = held.replace(LEADING_BLOCKS, "");
    if (OPENING_TAGS.some((tag) => tag.startsWith(answer.trimStart()))) return;
    held = undefined;
    onText(answer);
  };
}
