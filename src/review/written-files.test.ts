import { expect, test } from "vitest";
import { filesIn } from "./written-files.ts";

const ADD = "def add(a, b):\n    return a + b\n";
const TEST = "from calc import add\ndef test_add():\n    assert add(1, 2) == 3\n";

function fence(info: string, code: string): string {
  return `\`\`\`${info}\n${code}\`\`\`\n`;
}

function read(answer: string): Record<string, string> {
  return Object.fromEntries(filesIn(answer).map(({ name, bytes }) => [name, new TextDecoder().decode(bytes)]));
}

const SECTIONS = `=== FILE: calc.py ===\n${ADD}\n=== FILE: test_calc.py ===\n${TEST}`;

const WAYS = {
  sections: SECTIONS,
  "sections with Windows line ends": SECTIONS.replaceAll("\n", "\r\n"),
  "sections with an end marker": `Here:\n${SECTIONS}=== END FILE ===\nThat is all.`,
  "sections in one fence": `${fence("", SECTIONS)}Done.`,
  "fenced sections": `**=== file: \`calc.py\` ===**\n\n${fence("python", ADD)}So.\n=== FILE: test_calc.py ===\n${fence("", TEST)}Bye.`,
  "names after the fence": fence('python title="calc.py"', ADD) + fence("python:test_calc.py", TEST),
  captions: `### 1. \`calc.py\`\n\n${fence("", ADD)}테스트는 test_calc.py에 저장하세요:\n${fence("python", TEST)}`,
  "an example of use": `${SECTIONS}=== END ===\n${fence("python", "print(add(1, 2))\n")}${fence("sh", "pytest\n")}`,
  "an indented list": `1. calc.py\n${fence("py", ADD).replace(/^(?=.)/gm, "   ")}2. test_calc.py\n${fence("py", TEST)}`,
  "a corrected file": `=== FILE: calc.py ===\nwrong\n${SECTIONS}`,
};

test.each(Object.entries(WAYS))("the same two files come from %s", (_way, answer) => {
  expect(read(answer)).toEqual({ "calc.py": ADD, "test_calc.py": TEST });
});

test("blocks with no name are named so that the tests can import the code", () => {
  expect(read(fence("python", ADD) + fence("python", TEST) + fence("python", "print(add(1, 2))\n"))).toEqual({
    "calc.py": ADD,
    "test_solution.py": TEST,
  });
  const script = fence("js", "export function add() {}\n");
  const tests = fence("js", 'import test from "node:test";\nimport { add } from "./sum.js";\n');
  expect(Object.keys(read(`For Node.js:\n${script}${tests}`))).toEqual(["sum.js", "solution.test.js"]);
  expect(Object.keys(read(fence("java", "public final class Adder {}\n")))).toEqual(["Adder.java"]);
  expect(Object.keys(read(fence("python", `# src/calc.py\n${ADD}`)))).toEqual(["src/calc.py"]);
});

test("a file keeps the fences inside it, and prose has no files", () => {
  const readme = `# Use\n${fence("sh", "pytest\n")}Enjoy.\n`;
  expect(read(`=== FILE: README.md ===\n${fence("markdown", readme)}`)).toEqual({ "README.md": readme });
  expect(read(`Run this:\n${fence("sh", "ls\n")}${fence("", "a.txt\n")}`)).toEqual({});
});
