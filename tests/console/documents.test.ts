import { existsSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { noBrowser, visit } from "../support/browser.ts";
import { folder } from "../support/teams.ts";
import { button, CLERK, expectClean, expectText, press, region, signIn, up } from "./console.ts";

const clients = { first: { token: "first-token", admin: true, groups: ["hr"] }, second: { token: "second-token" } };
const SHELF = { role: "docs", folder: "./docs", readers: { "hr/**": ["hr"], "board/**": ["board"] } };

const ARCHIVE = `export default {
  [Symbol.for("a2a-team.agent")]: true,
  run: async () => "",
  documents: () => ({
    list: async () => Array.from({ length: 10000 }, (_, n) => ({ name: "Übersicht " + n + " plan.md", size: n, modifiedAt: 0, state: "indexed" })),
  }),
};`;

/** Preloaded, it holds up the reading of pay.md until the team's folder has a file named go. */
const SLOW_READER = `const fs = require("node:fs");
const { readFile } = fs.promises;
fs.promises.readFile = async (path, ...rest) => {
  while (String(path).endsWith("pay.md") && !fs.existsSync("go")) await new Promise((go) => setTimeout(go, 50));
  return readFile(path, ...rest);
};
require("node:module").syncBuiltinESMExports();`;

async function choose(page: Page, label: string, files: Parameters<Page["setInputFiles"]>[1]): Promise<void> {
  const chooser = page.waitForEvent("filechooser", { timeout: 100_000 });
  await press(page.getByLabel(label, { exact: true }).first());
  await (await chooser).setFiles(files);
}

test.skipIf(noBrowser)(
  "an admin uploads a folder, replaces and removes, and each person sees only their documents",
  async () => {
    const files = {
      "docs/hr/pay.md": "Pay day is the 25th.",
      "docs/board/merger.md": "A merger.",
      "docs/new/주차.md": "Parking costs 5.",
      "docs/board/torn.pdf": "no PDF",
      "archive.js": ARCHIVE,
      "slow.cjs": SLOW_READER,
    };
    const { url, dir, started } = await up(
      { clerk: CLERK, shelf: SHELF, archive: { run: "./archive.js" } },
      { settings: { clients }, files, env: { NODE_OPTIONS: "--require ./slow.cjs" } },
    );
    const chosen = folder({
      [`new/${"주차.md".normalize("NFD")}`]: "Parking is free.",
      "new/trips/rules.md": "Book a train.",
      "new/.DS_Store": "x",
      "new/broken.pdf": "no PDF",
      "new/huge.txt": "",
    });
    truncateSync(join(chosen, "new/huge.txt"), 64_000_001);
    const visited = await visit(`${url}/#/team`);
    const { page } = visited;
    await signIn(page, "first-token");
    const table = page.getByRole("table", { name: "Documents of shelf" });
    const outcomes = page.getByRole("list", { name: "Uploads" });
    await expect.poll(() => table.innerText()).toMatch(/hr\/pay\.md\s+Being read/);
    writeFileSync(join(dir, "go"), "");
    await expect.poll(() => started.output.stderr).toContain("board/torn.pdf cannot be read");
    await expect.poll(() => table.innerText()).toMatch(/hr\/pay\.md\s+Indexed\s+20 B\s.*\d{4}.*\s+hr\s/);
    expect(await table.innerText()).not.toContain("merger");

    await choose(page, "Add a folder", join(chosen, "new"));
    await expectText(region(page, "Documents"), "1 file saved, 3 not");
    await press(page.getByRole("link", { name: "Runs" }));
    await page.goBack();
    await press(outcomes.getByRole("button", { name: /^Replace/ }));
    await expectText(region(page, "Documents"), "2 files saved, 2 not");
    expect(readdirSync(join(dir, "docs/new")).sort()).toEqual(["trips", "주차.md"]);
    expect(readFileSync(join(dir, "docs/new/주차.md"), "utf8")).toBe("Parking is free.");

    await page.route("**/documents?name=*", (route) => route.abort(), { times: 1 });
    await choose(page, "Replace hr/pay.md", {
      name: "other.md",
      mimeType: "text/markdown",
      buffer: Buffer.from("The 1st."),
    });
    await expectText(page.getByRole("dialog"), "hr/pay.md keeps its name, and gets the contents of other.md");
    await press(button(page.getByRole("dialog"), "Replace"));
    await expectText(outcomes, "hr/pay.md Cut off");
    await press(button(outcomes, "Try again: hr/pay.md"));
    await expectText(outcomes, "hr/pay.md Replaced");
    await page.reload();
    for (const outcome of ["huge.txt Larger than 64MB", "broken.pdf Refused", ".DS_Store Skipped", "rules.md Added"])
      await expectText(outcomes, outcome);

    await press(button(table, "Remove new/trips/rules.md"));
    visited.errors.length = 0;
    await expectClean(visited);
    await press(button(page.getByRole("dialog"), "Remove"));
    await expect.poll(() => table.innerText()).not.toContain("rules.md");
    expect(existsSync(join(dir, "docs/new/trips/rules.md"))).toBe(false);
    writeFileSync(join(dir, "docs/empty.txt"), "");
    await expect.poll(() => table.innerText()).toMatch(/empty\.txt[^/]+Unreadable/);
    await expectClean(visited);

    await press(button(page, "Sign out"));
    await signIn(page, "second-token");
    await press(page.getByRole("link", { name: "Team", exact: true }));
    await expectText(table, "주차.md");
    expect(await region(page, "Documents").innerText()).not.toMatch(/pay|merger|empty|huge|Add documents/);
    await press(button(page, "Next page"));
    await expectText(region(page, "Documents"), "21–40 of 10,000");
    await page.getByLabel("Search by name").last().fill("PLAN 9876 übersicht");
    await expect
      .poll(() => page.getByRole("table", { name: "Documents of archive" }).getByRole("rowheader").allInnerTexts())
      .toEqual(["Übersicht 9876 plan.md"]);
  },
);

test("no upload or removal reaches the team's own files, another group's, or anything outside the folder", async () => {
  const outside = folder({ "a.md": "Outside" });
  const shelf = { ...SHELF, folder: "." };
  const { url, dir } = await up({ shelf }, { settings: { clients }, files: { "board/merger.md": "A merger." } });
  symlinkSync(outside, join(dir, "away"));
  symlinkSync(join(dir, "board"), join(dir, "open"));
  symlinkSync(join(dir, "board/merger.md"), join(dir, "link.md"));
  const teamFile = readFileSync(join(dir, "team.yaml"), "utf8");
  const names = [
    "team.yaml",
    "board/merger.md",
    "Board/new.md",
    "open/merger.md",
    "link.md",
    "away/a.md",
    "../a.md",
    "/a.md",
    ".a2a-team/a.md",
    "",
  ];
  for (const name of names) {
    for (const method of ["PUT", "DELETE"]) {
      const address = `${url}/api/agents/shelf/documents?${new URLSearchParams({ name, replace: "yes" })}`;
      const { status } = await fetch(address, {
        method,
        headers: { authorization: "Bearer first-token" },
        body: "Mine",
      });
      expect(status, `${method} ${name}`).toBe(/board|link/i.test(name) ? 403 : 400);
    }
  }
  const texts = [join(dir, "team.yaml"), join(dir, "link.md"), join(outside, "a.md")].map((path) =>
    readFileSync(path, "utf8"),
  );
  expect(texts).toEqual([teamFile, "A merger.", "Outside"]);
});
