import { expect, test } from "vitest";
import { readersOption } from "./options.ts";
import { probeReaders, readableBy } from "./readers.ts";

test.each([
  ["hr/**", ["hr", "hr/a.md", "HR/.x/.a", "./hr//a", "x/../hr/a", "hr/a\nb/c", "hr\\a"], ["hr2/a", "x/hr/a", "a"]],
  ["hr", ["hr/a/b.md", "x/hr/a"], ["hr.md", "chr/a"]],
  ["hr/", ["hr/a/b.md"], ["hr.md"]],
  ["./hr", ["hr/a.md"], ["x/hr/a"]],
  ["hr/*", ["hr/a/b.md"], ["hr"]],
  ["*.xlsx", ["a.XLSX", "x/.y/a.xlsx", "x\ny/a\nb.xlsx"], ["a.xlsx.md"]],
  ["hr/**.pdf", ["hr/a.pdf", "hr/x/y/a.pdf"], ["hr/a.md"]],
  ["{hr,board}/**", ["board/a", "{hr,board}/a"], ["sales/a"]],
  ["HR (private)/**", ["HR (private)/a"], ["HR/a"]],
  ["[인사] 급여/**", ["[인사] 급여/a".normalize("NFD")], ["급여/a"]],
  ["인사/**".normalize("NFD"), ["인사/a"], ["총무/a"]],
  ["C++ & R+D/202[45]", ["C++ & R+D/202[45]/a"], ["C/a"]],
  ["202[45]/**", ["2024/a"], ["2026/a"]],
  [".", ["a", "x/a"], []],
])("%j covers what it is meant to", (pattern, covered, open) => {
  const readers = readersOption.parse({ [pattern]: "hr" });
  expect([...covered, ...open].filter(readableBy(readers, ["staff"]))).toEqual(open);
  expect(covered.filter(readableBy(readers, ["hr"]))).toEqual(covered);
});

test("a person needs one group of each pattern that covers the file", () => {
  const readers = { "hr/**": ["hr", "board"], "hr/pay/**": ["payroll"] };
  const seenBy = (...groups: string[]): string[] => ["hr/a", "hr/pay/b"].filter(readableBy(readers, groups));
  expect([seenBy("board"), seenBy("payroll"), seenBy("hr", "payroll")]).toEqual([["hr/a"], [], ["hr/a", "hr/pay/b"]]);
});

test.each(["/srv/docs/hr", "C:/docs/hr", "~/hr", "../hr", "hr\\**", "!public/**", " "])("%j is refused", (pattern) => {
  expect(readersOption.safeParse({ [pattern]: ["hr"] }).error?.issues[0]?.path).toEqual([pattern]);
});

test("an empty list of groups is refused", () => {
  expect(readersOption.safeParse({ hr: [] }).success).toBe(false);
});

test("check names a pattern that protects nothing, and a group that has no members", () => {
  expect(probeReaders({ hr: ["hr"], "docs/hr": ["hr"], "*.md": ["bord"] }, ["hr/a.md"], ["hr"])).toMatchObject([
    { ok: true, detail: "1 file, for hr" },
    { ok: false, subject: "readers docs/hr", detail: expect.stringContaining("matches no file") },
    { ok: false, detail: expect.stringContaining("No client is in bord") },
  ]);
});
