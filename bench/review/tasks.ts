/** HumanEvalPack's tasks as a person would hand them in: the solution in one file, and its tests, unchanged, in another. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { TaskFile } from "../../src/index.ts";

export interface CodeTask {
  task_id: string;
  prompt: string;
  canonical_solution: string;
  buggy_solution: string;
  test: string;
}

type Layout = (task: CodeTask, solution: string) => Record<string, string>;

/** The data set runs a solution and its tests as one text, so the tests get all of the solution's names and imports. */
export const LAYOUTS: Record<string, Layout> = {
  python: ({ prompt, test }, solution) => ({
    "solution.py": prompt + solution,
    "test_solution.py": `from solution import *\n${test}`,
  }),
  js({ prompt, test }, solution) {
    const code = prompt + solution;
    const declared = [...code.matchAll(/^(?:const|function) (\w+)/gm)].map(([, name]) => name);
    const names = `{ ${declared.join(", ")} }`;
    return {
      "solution.js": `${code}\nmodule.exports = ${names};\n`,
      "solution.test.js": `const ${names} = require("./solution.js");\n${test}`,
    };
  },
  java: ({ prompt, test }, solution) => ({
    "Solution.java": prompt + solution,
    "Main.java": `${prompt.match(/^import .*$/gm)?.join("\n") ?? ""}\n${test}`,
  }),
};

export function filesOf(files: Record<string, string>): TaskFile[] {
  return Object.entries(files).map(([name, text]) => ({ name, mediaType: "text/plain", bytes: Buffer.from(text) }));
}

export function readTasks(dir: string, language: string): CodeTask[] {
  const names = readdirSync(dir).filter((name) => name.startsWith(`humanevalpack.${language}.`));
  const lines = names.flatMap((name) => readFileSync(join(dir, name), "utf8").split("\n"));
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}
