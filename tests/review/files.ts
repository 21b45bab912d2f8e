import type { TaskFile } from "../../src/index.ts";

export const ADD = "def add(a, b):\n    return a + b\n";
export const WRONG = "def add(a, b):\n    return a - b\n";
export const TEST = "from add import add\nassert add(1, 2) == 3\n";

export function files(texts: Record<string, string>): TaskFile[] {
  return Object.entries(texts).map(([name, text]) => ({ name, mediaType: "text/plain", bytes: Buffer.from(text) }));
}
