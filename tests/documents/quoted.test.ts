import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folder, team } from "../support/teams.ts";

const policy = (year: number, rate: number, more = "") =>
  `# Travel policy\n\n## Mileage\n\nMileage is paid at ${rate} cents a kilometre.\n\n## Hotels\n\nA hotel may cost 120 euros a night.\n\n## Review\n\nReviewed in ${year}.${more}`;
const contract = (name: string, cap: string) =>
  `# Supply agreement\n\nThis agreement is with ${name}.\n\n## Term\n\nIt runs for two years.\n\n## Liability\n\nThe supplier's liability is capped at ${cap} euros.`;
const invoices = Array.from(
  { length: 300 },
  (_, at) => `INV-2026-${1000 + at},${at % 3 ? "paid" : "late"},${at * 7 + 3}`,
);

const FILES = {
  "handbook.pdf": readFileSync("examples/office/docs/handbook.pdf"),
  "출장-규정.md": readFileSync("examples/office/docs/출장-규정.md"),
  "Travel policy 2024.md": policy(2024, 30, " Bicycles earn 5 cents."),
  "Travel policy 2026.md": policy(2026, 42),
  "contracts/Northfold.md": contract("Northfold Packaging", "50,000"),
  "contracts/b.md": contract("Altavera Coffee", "90,000"),
  "lanes.csv": "Origin,Destination,20ft rate\nBusan,Tacoma,948\nBusan,Oakland,1374",
  "faq.md":
    "# FAQ\n\n## Orders\n\nCall us to collect one. You can pay by card.\n\n## Returns\n\nNone.\n\n## Hours\n\nAll day.",
  "audit.txt": "Internal audits happen in March.",
  "invoices.csv": `Invoice,Status,Amount\n${invoices.join("\n")}`,
};

const docs = (files: Record<string, string | Uint8Array> = FILES, settings = {}) =>
  team({ docs: { role: "docs", folder: folder(files) } }, settings);

describe("with no model", () => {
  test("a passage that lacks what the question turns on is offered only as the closest", async () => {
    const { ask } = await docs();
    for (const question of [
      "How many days of bereavement leave do I get?",
      "해외 출장 숙박비는 얼마인가요?",
      "What is Brasswick's liability cap?",
      "what is the liability cap for brasswick",
      "When do international audits happen?",
      "What was the mileage rate in 2019?",
      "What is the amount of INV-2025-1007?",
      "What do bicycles earn?",
      "20ft rate busan to savannah",
      "on call pay",
    ])
      expect(await ask(question), question).toMatchObject({ basis: "none", sources: [] });
    expect((await ask("How many days of bereavement leave do I get?")).text).toMatch(
      /^The documents do not answer this\.\n\nThe closest passage, which is not an answer, is in handbook\.pdf, p\. 2:\n> /,
    );
  });

  test("the file is found by its name, its date and whom it is about, and a row by its identifier", async () => {
    const { ask } = await docs();
    for (const [question, phrase, file] of [
      ["정산은 언제까지 해야 하나요?", "10일", "출장-규정.md"],
      ["What is Northfold's liability cap?", "50,000", "contracts/Northfold.md"],
      ["altavera liability cap", "90,000", "contracts/b.md"],
      ["What is the current mileage rate?", "42 cents", "Travel policy 2026.md"],
      ["What was the mileage rate in 2024?", "30 cents", "Travel policy 2024.md"],
      ["status of inv-2026-1207", "Amount: 1452", "invoices.csv"],
    ] as const) {
      const { text, sources } = await ask(question);
      expect(text, question).toContain(phrase);
      expect(sources, question).toMatchObject([{ file }]);
    }
  });

  test("the other version is named, and what changed is quoted from both", async () => {
    const { ask } = await docs();
    expect((await ask("What is the mileage rate?")).text).toMatch(/42 cents[\s\S]*Travel policy 2024\.md/);
    const { text } = await ask("What changed in the travel policy?");
    expect(text).toMatch(/2026\.md:\n- .*42 cents[\s\S]*2024\.md:\n- .*30 cents/);
    expect(text).not.toContain("hotel");
  });

  test.for([
    ["rules v2.md", "rules v10.md"],
    ["old/rules.md", "rules.md"],
    ["rules (draft).md", "rules.md"],
    ["rules 2099.md", "rules 2020.md"],
    ["규정_2024.md", "규정_2025_최종.md"],
  ])("%s gives way to %s", async ([other, current]) => {
    const { ask } = await docs({ [other!]: policy(2001, 30), [current!]: policy(2001, 42) });
    expect((await ask("What is the mileage rate?")).sources).toMatchObject([{ file: current }]);
  });

  test("a later meeting does not replace an earlier one", async () => {
    const { ask } = await docs({
      "minutes 2026-01-05.txt": "The boiler was replaced.",
      "minutes 2026-02-02.txt": "Nothing.",
    });
    expect((await ask("Was the boiler replaced?")).text).toBe("The boiler was replaced.");
  });

  test("arithmetic says that it needs a model", async () => {
    const { ask } = await docs();
    for (const question of ["How many invoices are late?", "What is the total amount of the late invoices?"])
      expect(await ask(question), question).toMatchObject({
        basis: "none",
        text: expect.stringContaining("needs a model"),
      });
  });

  test("a follow-up is searched with the question before it, also behind an orchestrator", async () => {
    const { ask } = await team({
      lead: { role: "orchestrator", calls: ["docs"] },
      docs: { role: "docs", folder: folder(FILES) },
    });
    const { run } = await ask("What is Northfold's liability cap?");
    expect((await ask("And Altavera?", { continue: run })).text).toContain("90,000");
  });

  test("a heading at the foot of a page stays with the text on the next", async () => {
    const { ask } = await docs({ "a.pdf": readFileSync("tests/documents/samples/heading-at-foot.pdf") });
    expect((await ask("How much is the bicycle allowance?")).sources).toMatchObject([
      { page: 13, quote: expect.stringContaining("37") },
    ]);
  });
});

test("a table with a header of 100 kB and 20,000 rows is answered from", async () => {
  const { ask } = await docs({});
  const rows = Array.from({ length: 20_000 }, (_, at) => `|k${at}|${at}|`);
  const bytes = Buffer.from([`|Key|${"h".repeat(100_000)}|`, "|-|-|", ...rows].join("\n"));
  const { text } = await ask({ text: "What is k19876?", files: [{ name: "t.md", mediaType: "text/markdown", bytes }] });
  expect(text).toMatch(/^k19876 \| 19876$/);
});

test("a file that is deleted from a large folder is not quoted once the folder is next checked", async () => {
  const filler = Object.fromEntries(Array.from({ length: 301 }, (_, at) => [`n${at}.txt`, `Note ${at}.`]));
  const dir = folder({ ...filler, "a.txt": "Visitors park on the roof." });
  const { ask } = await team({ docs: { role: "docs", folder: dir } });
  expect((await ask("Where do visitors park?")).basis).toBe("documents");
  rmSync(join(dir, "a.txt"));
  await expect.poll(async () => (await ask("Where do visitors park?")).basis, { interval: 2000 }).toBe("none");
});
