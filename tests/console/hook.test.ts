import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { expect, test } from "vitest";
import { noBrowser, visit } from "../support/browser.ts";
import { folder } from "../support/teams.ts";
import { expectText, up } from "./console.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const MAIN = `import { createRoot } from "react-dom/client";
import { Ask } from "./ask.tsx";
createRoot(document.body.appendChild(document.createElement("main"))).render(<Ask />);`;

async function bundledExample(): Promise<string> {
  const example = /```tsx\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/console.md"), "utf8"))?.[1] ?? "";
  // A new function at each render must not lose the run.
  const withToken = example.replace('url: "/a2a"', 'url: "/a2a", token: () => undefined');
  expect(withToken).not.toBe(example);
  const { output } = await build({
    input: join(folder({ "ask.tsx": withToken, "main.tsx": MAIN }), "main.tsx"),
    platform: "browser",
    resolve: { alias: { "a2a-team/react": join(ROOT, "dist/react.js") }, modules: [join(ROOT, "node_modules")] },
    output: { minify: true, codeSplitting: false },
    write: false,
  });
  return output[0].code;
}

test.skipIf(noBrowser)("the manual's page, with the built hook, sends, streams, answers and cancels", async () => {
  const [{ url, dir }, script] = await Promise.all([up(), bundledExample()]);
  const { page, errors } = await visit("about:blank");
  await page.route(`${url}/own`, (route) =>
    route.fulfill({
      contentType: "text/html",
      body: '<link rel="icon" href="data:,"><script type="module" src="own.js"></script>',
    }),
  );
  await page.route(`${url}/own.js`, (route) => route.fulfill({ contentType: "text/javascript", body: script }));
  await page.goto(`${url}/own`);
  const say = async (text: string, expected: string) => {
    await page.getByRole("textbox").fill(text);
    await page.getByRole("button", { name: "Send" }).click();
    await expectText(page.getByRole("main"), expected);
  };

  await say("book", "Which city?");
  await say("Busan", "Booked Busan.");
  await say(`wait ${join(dir, "never")}`, "First half.");
  await page.getByRole("button", { name: "Cancel" }).click();
  await expectText(page.getByRole("main"), "canceled");
  expect(errors).toEqual([]);
});
