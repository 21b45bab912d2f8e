import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../support/teams.ts";

const { noticesOf } = await import(resolve("scripts/licences.mjs"));

/** The notices of a bundled file that holds a copy of the package `inner`. */
function noticesWith(inner: object, files: Record<string, string> = {}): string {
  const dir = folder({
    "node_modules/outer/package.json": JSON.stringify({ name: "outer", version: "1.0.0", license: "ISC" }),
    "node_modules/outer/LICENCE.md": "Outer's terms",
    "node_modules/outer/NOTICE": "Outer's notice",
    "node_modules/outer/index.js": "//#region ../node_modules/.pnpm/inner@2/node_modules/inner/index.js",
    "node_modules/inner/package.json": JSON.stringify({ name: "inner", version: "2.0.0", ...inner }),
    ...files,
  });
  return noticesOf([join(dir, "node_modules/outer/index.js"), "src/index.ts"]);
}

test("the notices cover a package, and one that it holds a copy of", () => {
  const notices = noticesWith({ license: "MIT", author: { name: "Inner's author" } });
  expect(notices).toContain("outer 1.0.0 (ISC)\n\nOuter's terms\n\nOuter's notice");
  expect(notices).toContain("inner 2.0.0 (MIT)\n\nCopyright Inner's author\n\nPermission is hereby granted");
});

test.for([undefined, "GPL-3.0-only", "(MIT AND GPL-3.0-only)"])("the licence %s stops the build", (license) => {
  expect(() => noticesWith({ license }, { "node_modules/inner/LICENSE": "Terms" })).toThrow(/inner 2.0.0 .* no known/);
});

test("a licence whose text is nowhere stops the build", () => {
  expect(() => noticesWith({ license: "BSD-3-Clause" })).toThrow("no known licence text");
});
