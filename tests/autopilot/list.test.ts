import { expect, test } from "vitest";
import { readList } from "../../src/roles/autopilot/list.ts";

const titles = (text: string) => readList(text)?.entries.map(({ title, ticked }) => (ticked ? `${title} ✓` : title));

test.each([
  ["bullets", "- a\n* b\n+ c\n• d\n•e", ["a", "b", "c", "d", "e"]],
  ["numbers", "1. a\n2) b\n(3) c\n 9. d\n10. e", ["a", "b", "c", "d", "e"]],
  ["checkboxes", "- [ ] a\n- [x] b\n1. [X] c\n[ ] d\n☑ e\n- [] f", ["a", "b ✓", "c ✓", "d", "e ✓", "f"]],
  ["a title line and CRLF", "Tonight:\r\n- a\r\n\r\n- b\r\n", ["a", "b"]],
  ["an indented list", "    - a\n    - b", ["a", "b"]],
  ["Korean", "오늘 할 일\n1.로그인 고치기\n-문서 정리\n① 배포", ["로그인 고치기", "문서 정리", "배포"]],
  ["Korean office bullets", "ㅇ 보고\nㅇㅋ\n□ 정리\n▶배포", ["보고", "정리", "배포"]],
  ["rules, empty bullets and code", "- a\n---\n-\n* * *\n```\n- no\n```\n- b", ["a", "b"]],
  ["a link", "- [x](https://example.com) is broken", ["[x](https://example.com) is broken"]],
  ["no list", "Raise the price by\n1.5 percent, or\n-3 if **late**", undefined],
])("%s", (_kind, text, expected) => {
  expect(titles(text)).toEqual(expected);
});

test("nested lines are details, headings are sections, and the rest is prose", () => {
  const text =
    "# Backlog\nUse British spelling.\n1. Fix the login\n  - on Safari\n\n\t```\n- x\n\t```\n## Docs\n- Write a guide\nin two pages\n\nThanks!";
  expect(readList(text)).toMatchObject({
    prose: "Use British spelling.\nThanks!",
    entries: [
      { title: "Fix the login", details: expect.stringMatching(/^- on Safari\n.*- x/s), section: undefined },
      { title: "Write a guide", details: "in two pages", section: "Docs" },
    ],
  });
});

test("an item names those that it needs by the numbers that were typed, or else by their places", () => {
  const after = (text: string) => readList(text)?.entries.map((entry) => entry.after);
  expect(after("- a\n- b (after 1)\n- c (needs #1, #2)\n- 라 (1, 3번 후)")).toEqual([[], [0], [0, 1], [0, 2]]);
  for (const words of ["1번 끝나고", "1번이 끝난 뒤에", "1번 완료 후", "depends on item 1"])
    expect(after(`- a\n- b (${words})`)).toEqual([[], [0]]);
  expect(after("7. a\n8. b (after 7)\n9. Wait (after 30 s)")).toEqual([[], [0], []]);
  expect(() => readList("- a (after 2)\n- b")).toThrow('"a" is to follow item 2, and no such item stands above it.');
});

test("a list past the limit is refused", () => {
  expect(() => readList("- a\n".repeat(10_001))).toThrow("The list has 10001 items, and one run takes 10000.");
});
