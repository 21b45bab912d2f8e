// Compares the tests that .ci/without-tools found with tools and without: compare-tests.mjs FOLDER

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const read = (name) => readFileSync(join(process.argv[2], name), "utf8");
const [equipped, bare] = ["with.json", "without.json"].map((name) => JSON.parse(read(name)));
const countIn = (tests, file) => tests.filter((test) => test.file === file).length;

// A case that is left out of a list, in place of being skipped, shows as a lower count.
for (const file of new Set(equipped.map((test) => test.file))) {
  const hint = "Skip them with tests/support/tools.ts.";
  assert.ok(
    countIn(bare, file) >= countIn(equipped, file),
    `Tests of ${file} vanish when their tools are missing. ${hint}`,
  );
}
const skipped = bare.filter((test) => test.skipped).length;
assert.ok(skipped > 0, "No test is skipped when its tool is missing.");
assert.match(read("output"), /SKIPPED: /, "No test said that it was skipped.");
console.log(`Without tools, ${skipped} of these ${bare.length} tests are skipped.`);
