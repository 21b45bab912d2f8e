import { expect, test } from "vitest";
import { type Edit, edited } from "./yaml-edit.ts";

test.each<[string, string, Edit, string]>([
  ["a value", "a:   1   # one\n", { path: ["a"], set: 2 }, "a:   2   # one\n"],
  ["an empty value", "a:\nb: 1\n", { path: ["a", "c"], set: 2 }, "a: { c: 2 }\nb: 1\n"],
  ["a key in braces", "a: {b: 1} # x\n", { path: ["a", "c"], set: "d, e" }, 'a: {b: 1, c: "d, e"} # x\n'],
  [
    "a key in a block, with CRLF",
    "a:\r\n    b: 1 # x\r\n# y\r\nz: 1",
    { path: ["a", "c", "d"], set: 1 },
    "a:\r\n    b: 1 # x\r\n    c: { d: 1 }\r\n# y\r\nz: 1",
  ],
  [
    "a team's setting",
    "\ufeffname: a\n\nagents: {}\n",
    { path: ["limits", "depth"], set: 9 },
    "\ufeffname: a\nlimits: { depth: 9 }\n\nagents: {}\n",
  ],
  ["JSON", '{"a": {}}', { path: ["a", "b"], set: 1 }, '{"a": {b: 1}}'],
  ["a sentence", "a: One. # x\n", { path: ["a"], append: "Two: 2." }, 'a: "One. Two: 2." # x\n'],
  [
    "a sentence in a block",
    "a: |\n  One.\n\nb: 1\n",
    { path: ["a"], append: "Two." },
    "a: |\n  One.\n  Two.\n\nb: 1\n",
  ],
  ["a first item", "a:\n- x # x\n", { path: ["a"], insert: { b: 1 }, before: "x" }, "a:\n- { b: 1 }\n- x # x\n"],
  [
    "a last item",
    "a:\n  - b: 1\n    c: 2\nz: 1\n",
    { path: ["a"], insert: "y" },
    "a:\n  - b: 1\n    c: 2\n  - y\nz: 1\n",
  ],
  ["an item of no list", "z: 1\n", { path: ["a"], insert: "y" }, "z: 1\na: [ y ]\n"],
  ["a removal", "a:\n  - x\n  - y # y\nz: 1\n", { path: ["a"], remove: "x" }, "a:\n  - y # y\nz: 1\n"],
  ["a removal in brackets", "a: [x, y]\n", { path: ["a"], remove: "y" }, "a: [x]\n"],
  ["the last removal", "a:\n- x\nz: 1\n", { path: ["a"], remove: "x" }, "a:\n  []\nz: 1\n"],
])("%s changes, and nothing else", (_kind, before, edit, after) => {
  expect(edited(before, edit)).toBe(after);
});

test("a value that an anchor shares is left alone", () => {
  expect(() => edited("a: &x { b: 1 }\nc: *x\n", { path: ["a", "b"], set: 2 })).toThrow("a.b cannot be changed alone");
});
