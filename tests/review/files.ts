import type { Agent, TaskFile } from "../../src/index.ts";

export const ADD = "def add(a, b):\n    return a + b\n";
export const WRONG = "def add(a, b):\n    return a - b\n";
export const TEST = "from add import add\nassert add(1, 2) == 3\n";

export function files(texts: Record<string, string>): TaskFile[] {
  return Object.entries(texts).map(([name, text]) => ({ name, mediaType: "text/plain", bytes: Buffer.from(text) }));
}

/** A reviewer of the user's own, which needs no sandbox. */
export const critic: Agent = async ({ input }) => {
  const isWrong = input.files?.some(({ bytes }) => new TextDecoder().decode(bytes).includes("a - b"));
  return { text: isWrong ? "It subtracts." : "Fine.", data: { outcome: isWrong ? "rejected" : "passed" } };
};
