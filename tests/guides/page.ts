/** Reads a guide as its reader does. A block that follows "as `PATH`:" is a file, and a `console` block is a session. */

export type Step = { path: string; content: string } | { command: string; shown: string };

export function stepsOf(page: string): Step[] {
  const blocks = [...page.matchAll(/(?:as\s`([^`]+)`:\n\n)?^```(\w+)\n([\s\S]*?)^```$/gm)];
  return blocks.flatMap(([block, path, language, content = ""]): Step[] => {
    if (path) return [{ path, content }];
    if (language !== "console") throw new Error(`This is neither a file nor a session, so nothing tests it:\n${block}`);
    return content
      .split(/^\$ /m)
      .slice(1)
      .map((exchange) => {
        const [command = "", ...output] = exchange.split("\n");
        return { command, shown: output.join("\n") };
      });
  });
}

export const ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

/** What differs from one run to the next: ids, dates, durations, sizes, tokens and small sums. */
const VARYING = [ID, /\d{4}-\d\d-\d\d[T ][\d:.]+Z?/g, /\b[\d.,]+ (?:m?s|tokens|bytes|[kKM]B)\b/g, /\$0\.0\d+/g];

function steady(output: string): string {
  return VARYING.reduce((text, varying) => text.replace(varying, "#"), output)
    .replace(/ +/g, " ")
    .replace(/ $/gm, "")
    .trim();
}

/** On the page, `…` stands for the rest of a word or line, and on a line of its own for any lines. */
export function isShown(output: string, shown: string): boolean {
  const pattern = `${steady(shown)}\n`
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/^…\n/gm, "(?:.*\\n)*")
    .replaceAll("…", ".*");
  return new RegExp(`^${pattern}$`).test(`${steady(output)}\n`);
}
