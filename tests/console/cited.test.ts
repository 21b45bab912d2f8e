import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { findPassage } from "../../console/result/cited/find-passage.ts";
import { sha256 } from "../../src/core/ids.ts";
import { renumberCitations } from "../../src/core/text/citations.ts";
import { type Placed, pdf, xlsx } from "../documents/files.ts";
import { noBrowser, visit } from "../support/browser.ts";
import { modelServer } from "../support/model-server.ts";
import { rpc, userMessage } from "../support/teams.ts";
import { ask, CLIENTS, expectClean, expectState, expectText, region, signIn, up } from "./console.ts";
import { byKeyboard, linesOf, runOf } from "./run-view.ts";

const BOX = "A parcel may measure 30*20*15 cm, as \\\\server\\_finance_ says in rule [1] and <b>rule</b> 2.";

/** The passage is at the foot of the page, and one of its lines also stands at the top. */
function handbook(days: number): Buffer {
  const page: Placed[] = [
    [50, 60, "Parking", 14, "bold"],
    [50, 85, "Visitors park on the third floor."],
    [50, 98, "Ask the office for the form."],
    [50, 660, "Annual leave", 14, "bold"],
    [50, 685, "The days of annual leave that you get are"],
    [240, 685, String(days), 10, "bold"],
    [50, 698, "Ask the office for the form."],
  ];
  return pdf([page]);
}

const LEAD = `export default (task) => task.input.data
  ? { text: "Claimed.", sources: [task.input.data] }
  : task.call(task.input.text.includes("total") ? "sums" : "shelf", task.input);`;

async function openSource(page: Page): Promise<void> {
  await byKeyboard(region(page, "Sources").getByRole("button").first());
}

async function askAfresh(page: Page, text: string): Promise<void> {
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "New conversation" }).click();
  await ask(page, text);
  await expectState(page, "Completed");
}

describe.skipIf(noBrowser)("a citation in the console", () => {
  test("shows its words as written, and the very page, rows or query that it rests on", async () => {
    const sql = "SELECT depot, SUM(crates) AS crates FROM stock GROUP BY depot ORDER BY depot";
    const { model } = await modelServer((_request, turn) =>
      turn === 1 ? { toolCalls: [{ name: "query", input: { sql } }] } : "Cedar has the most.",
    );
    const stock = Array.from({ length: 40 }, (_, at) => [
      at === 29 ? "Quince" : `Item ${at}`,
      at % 2 ? "Cedar" : "Birch",
      at,
    ]);
    const files = {
      "lead.js": LEAD,
      "docs/parcels.txt": BOX,
      "docs/handbook.pdf": handbook(18),
      "docs/stock.xlsx": xlsx({ Stock: [["Product", "Depot", "Crates"], ...stock] }),
    };
    const docs = { role: "docs", folder: "./docs" };
    const agents = { lead: { run: "./lead.js", calls: ["shelf", "sums"] }, shelf: docs, sums: { ...docs, model } };
    const { url, dir } = await up(agents, { settings: CLIENTS, files });
    const visited = await visit(url);
    const { page } = visited;
    const dialog = page.getByRole("dialog");
    await signIn(page, "first-token");
    await ask(page, "What may a parcel measure?");
    await expect.poll(() => page.getByRole("article").locator("p").allInnerTexts()).toEqual([BOX]);
    expect(await page.getByRole("article").getByRole("button").count()).toBe(0);
    const checked = page.waitForResponse("**/sources/0");
    await openSource(page);
    expect((await checked).status()).toBe(200);
    await page.keyboard.press("Escape");
    writeFileSync(join(dir, "docs/parcels.txt"), "A parcel may have any size.");
    await openSource(page);
    await expectText(dialog, "The version of this file that was cited is no longer available.");

    await askAfresh(page, "How many days of annual leave do I get?");
    const ofFolder = page.url();
    await openSource(page);
    const marks = dialog.locator("mark");
    await marks.first().waitFor();
    const tops = await marks.evaluateAll((all) => all.map((mark: any) => Number.parseFloat(mark.style.top)));
    // The heading, a line, its bold figure, and the last line.
    expect(tops.map((top) => top > 70)).toEqual([true, true, true, true]);
    const [mark, frame] = [await marks.first().boundingBox(), await dialog.boundingBox()];
    expect(mark!.y).toBeLessThan(frame!.y + frame!.height);
    await expectClean(visited);

    await askAfresh(page, "Which depot has Quince?");
    await openSource(page);
    await expect.poll(() => linesOf(dialog.locator("tr[aria-current]"))).toEqual(["31 Quince Cedar 29"]);
    expect((await linesOf(dialog.getByRole("row"))).slice(0, 2)).toEqual([
      "Row Product Depot Crates",
      "26 Item 24 Birch 24",
    ]);
    await expectClean(visited);

    await askAfresh(page, "What is the total of crates in stock by depot?");
    await openSource(page);
    await expectText(region(page, "Query"), sql);
    expect(await linesOf(dialog.getByRole("row"))).toEqual(["depot crates", "Birch 380", "Cedar 400"]);
    await expectClean(visited);
    await page.keyboard.press("Escape");

    const attached = handbook(25);
    await page
      .getByLabel("Attach files")
      .setInputFiles({ name: "handbook.pdf", mimeType: "application/pdf", buffer: attached });
    await ask(page, "How many days of annual leave do I get?");
    await expectText(page.getByRole("article"), "25");
    await expectState(page, "Completed");
    const cited = (run: string, token: string) =>
      fetch(`${url}/api/runs/${run}/sources/0`, { headers: { authorization: `Bearer ${token}` } });
    expect(sha256(new Uint8Array(await (await cited(runOf(page), "first-token")).arrayBuffer()))).toBe(
      sha256(attached),
    );
    // A digest in one's own run opens no file of another person's.
    const message = userMessage("", { parts: [{ data: { file: "handbook.pdf", page: 1, sha256: sha256(attached) } }] });
    const { result } = await rpc(`${url}/a2a`, "SendMessage", { message }, { authorization: "Bearer second-token" });
    expect((await cited(result.task.id, "second-token")).status).toBe(204);

    writeFileSync(join(dir, "docs/handbook.pdf"), handbook(20));
    await page.goto(ofFolder);
    await expectText(page.getByRole("article"), "18");
    await openSource(page);
    await expectText(dialog, "The version of this file that was cited is no longer available.");
    expect(await dialog.getByRole("img").count()).toBe(0);
    await expectClean(visited);
  });
});

test("a table's row is marked where its cells stand together, and a passage that is absent nowhere", () => {
  const page = "RegionDepotDaysNorthBirch12SouthCedar12";
  expect(findPassage("Region: South | Days: 12", page)).toEqual([
    { start: 27, end: 32 },
    { start: 25, end: 27 },
  ]);
  expect(findPassage("Region: South | Depot: Cedar | Days: 12", page)).toEqual([{ start: 27, end: 39 }]);
  expect(findPassage("Nothing of this stands there. Days.", page)).toEqual([]);
});

test("a number in brackets inside a quotation is not renumbered", () => {
  expect(renumberCitations(`${BOX} [1]`, [{ quote: BOX }], () => 4)).toBe(`${BOX} [4]`);
});
