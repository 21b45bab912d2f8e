import { expect, test } from "vitest";
import { scriptedModel } from "../../src/testing.ts";
import { folder, team } from "../support/teams.ts";

const sections = (title: string, parts: Record<string, string>) =>
  [`# ${title}`, ...Object.entries(parts).map(([heading, text]) => `## ${heading}\n\n${text}`)].join("\n\n");
const contract = (fee: string, end: string, days: number) =>
  sections("Services agreement", {
    Term: `This agreement ends on ${end}.`,
    Fees: `The monthly fee is ${fee}.`,
    Termination: `Either party may terminate with ${days} days written notice.`,
  });

const FILES = {
  "contracts/Bluepeak.md": contract("$4,500", "30 June 2028", 90),
  "contracts/Orion.md": contract("$2,750", "31 August 2027", 60),
  "contracts/대한물류 운송계약서.md": sections("운송 계약서", {
    "제1조(기간)": "계약기간은 1년으로 한다.",
    "제2조(운송료)": "월 운송료는 2,200,000원으로 한다.",
    "제3조(해지)": "해지하려면 45일 전에 통보한다.",
  }),
  "재택근무 규정.md": sections("재택근무 규정", {
    "제1조(횟수)": "재택근무는 주 2회까지 할 수 있다. 수습 기간 중인 직원은 재택근무를 할 수 없다.",
    "제2조(신청)": "재택근무는 3일 전까지 팀장의 승인을 받아야 한다.",
    "제3조(지원금)": "회사는 통신비로 월 5만 원을 지원한다.",
  }),
  "2026-12-01 meeting.md": sections("Management meeting", {
    Engineering: "Release 4.0 is postponed to 20 February.",
    Sales: "Sales closed 9 new customers in November.",
    Marketing: "The spring campaign launches on 10 March.",
  }),
  "2026-12-08 회의록.md": sections("회의록", {
    실적: "11월 매출은 3억 원이다.",
    결정: "송년회는 강남 한우마을에서 한다.",
    구매: "프린터 구매는 보류한다.",
  }),
  "handbook.txt":
    "ANNUAL LEAVE\nYou get 17 days. Unused days can be carried over.\n\nSICK LEAVE\nYou get 10 days of sick leave.\n\nIT\nThe guest Wi-Fi password is tulip.",
};

const office = () =>
  team({
    lead: { role: "orchestrator", calls: ["docs", "report"], fallback: ["docs"] },
    docs: { role: "docs", folder: folder(FILES) },
    report: { role: "report", calls: ["docs"] },
  });

test("a month's minutes do not make the figures of another month that month's", async () => {
  const { ask } = await office();
  for (const question of ["How many new customers did sales close in December?", "12월 매출은 얼마야?"])
    expect((await ask(question)).basis, question).toBe("none");
  for (const question of [
    "How many new customers did sales close in November?",
    "How many new customers were there at the December meeting?",
  ])
    expect((await ask(question)).text, question).toMatch(/^Sales\nSales closed 9/);
});

test("a question in the document's own words is answered, from its section alone", async () => {
  const { ask } = await office();
  for (const [question, ending] of [
    ["대한물류 운송료 얼마예요?", "2,200,000원으로 한다."],
    ["재택근무 몇 번 할 수 있어?", "할 수 없다."],
    ["수습도 재택 가능한가요?", "할 수 없다."],
    ["송년회 어디서 해?", "한우마을에서 한다."],
    ["What is the notice period for Bluepeak?", "90 days written notice."],
    ["whats the wifi password", "tulip."],
    ["How many sick days do I get?", "10 days of sick leave."],
  ] as const) {
    const { basis, text } = await ask(question);
    expect.soft([basis, text.slice(-ending.length)], question).toEqual(["documents", ending]);
  }
});

test("'it' is the file that the last question named, and never a thing of another kind", async () => {
  const { ask } = await office();
  const sick = await ask("How many sick days do I get?");
  expect((await ask("can I carry it over?", { continue: sick.run })).basis).toBe("none");
  const fee = await ask("What is the monthly fee for Orion?");
  expect((await ask("when does it end?", { continue: fee.run })).sources).toMatchObject([
    { quote: expect.stringContaining("31 August 2027") },
  ]);
});

test("a report on a list has what is known of each item, and names only what is lacking", async () => {
  const { ask } = await office();
  expect((await ask("Write a report on marketing, engineering, sales and legal")).text).toMatch(
    /spring campaign.*Release 4.0.*9 new customers.*## Not found\n\n- Nothing that was found mentions: legal\.$/s,
  );
  expect((await ask("재택근무와 송년회에 대한 보고서를 작성해 줘")).text).toMatch(/주 2회.*5만 원.*한우마을/s);
  const { text } = await ask("Write a summary of our contracts: monthly fees and end dates");
  expect(text).toContain("30 June 2028");
  expect(text).not.toContain("Not found");
});

test("a model can search a folder, read a file by a passage's label, and is told the names that it nearly gave", async () => {
  const calls = [
    { name: "search", input: { query: "days", file: "contracts" } },
    { name: "read", input: { file: "contracts/Orion.md, p. 1" } },
    { name: "read", input: { file: "운송" } },
  ];
  const model = scriptedModel([{ toolCalls: calls as never }, "See [1]."]);
  const { ask } = await team({ docs: { role: "docs", folder: folder(FILES) } }, {}, { model });
  await ask("How can we get out of our agreements?");
  const [searched, read, missed] = model.prompts[1]!.messages!.slice(-3).map(({ text }) => text);
  expect(searched).toMatch(/Bluepeak/);
  expect(searched).not.toMatch(/handbook/);
  expect(read).toContain("31 August 2027");
  expect(missed).toContain("These names have it: contracts/대한물류 운송계약서.md");
});
