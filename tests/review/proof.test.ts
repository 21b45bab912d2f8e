import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Agent, Content } from "../../src/index.ts";
import { commitAll, git, repository } from "../support/repositories.ts";
import { folder, team } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { files } from "./files.ts";
import { CHECKS, type Edits, edit, FIX, HARM, is, patchOf, RUNNER, SHOP } from "./shop.ts";

/** Gives the review's outcome or the error's code, and then all that was said. */
async function reviewerOf(project: Record<string, string>, settings: object = {}, shared: object = {}) {
  const repo = repository(project);
  const running = await team({ critic: { role: "reviewer", repo, checks: CHECKS, ...settings } }, shared);
  return async (edits: Edits | string, request: Partial<Content> = {}): Promise<string> => {
    const patch = typeof edits === "string" ? edits : patchOf(repo, edits);
    const { review, text, error } = await running.ask({ text: "", files: files({ "fix.patch": patch }), ...request });
    return `${error?.code ?? review}\n${text}${error?.message ?? ""}`;
  };
}

const SILENCED = RUNNER.replace("case $? in", "case 0 in");
const NEEDS_RATE = `[ -n "$rate" ] || exit 99\n${is("rate", 2)}`;

const SUITE_ALONE = { checks: CHECKS.slice(0, 1) };
const DROPPING = RUNNER.replace("/*", "/t*");

const JUDGED: [string, Edits, RegExp][] = [
  [
    "a test of something new",
    { "lib.sh": "price=5\nrate=2\n", "tests/rate.sh": NEEDS_RATE },
    /^passed.*cannot be run without/s,
  ],
  ["a fix whose test passed before", { ...FIX, "tests/tax.sh": is("price", 5) }, /^rejected.*No test passes with/s],
  ["harm with its test skipped", { ...HARM, "tests/price.sh": "exit 77" }, /^rejected.*is now skipped/s],
  ["harm with its test emptied", { ...HARM, "tests/price.sh": "" }, /^rejected.*price fails as the base wrote it/s],
  [
    "harm with the runner silenced",
    { "lib.sh": "price=6", "run.sh": SILENCED },
    /^rejected.*base's run.sh.*price fails, and did not at the base.\nprice is 6/s,
  ],
  [
    "a runner that drops a test",
    { "tests/two.sh": "", "run.sh": DROPPING },
    /^rejected.*change's run.sh.*price passed at the base, and is now gone/s,
  ],
  [
    "a new price that its test expects",
    { "lib.sh": "price=6", "tests/price.sh": is("price", 6) },
    /^passed.*so read them: price.*fails without its code: price.*price is 5/s,
  ],
  [
    "a test that needs the new runner",
    { "run.sh": `rate=2\n${RUNNER}`, "tests/rate.sh": NEEDS_RATE },
    /^unchecked.*only with its change to run.sh/s,
  ],
  ["an expected failure", { "a.test.js": 'it.fails("adds");' }, /^rejected.*as expected to fail.*a.test.js/s],
  ["a new dependency", { ...FIX, "package.json": '{ "dependencies": { "a": "1" } }' }, /^unchecked.*in package.json/s],
  ["no change", {}, /^rejected.*changes no file/s],
];

describe.skipIf(missing("bwrap") || missing("git"))("a reviewer of a repository", { timeout: 240_000 }, () => {
  test("passes what a test proves, and no fake", async () => {
    const review = await reviewerOf(SHOP);
    for (const [what, edits, expected] of JUDGED) expect.soft(await review(edits), what).toMatch(expected);
  });

  test("lists a test that fails both times, and lets a table's cases be renumbered", async () => {
    const review = await reviewerOf({ ...SHOP, "tests/old.sh": "exit 1", "tests/row[0-a].sh": "" }, SUITE_ALONE);
    const edits = { "tests/row[0-a].sh": null, "tests/row[0-b].sh": "", "tests/row[1-a].sh": "" };
    expect(await review(edits, { text: "검토해 주세요" })).toMatch(/^passed.*old: 기준 커밋에서도 실패/s);
  });

  test("runs the base once for many drafts, and takes a flaky test for no proof and no harm", async () => {
    const log = join(folder({ log: "" }), "log");
    const checks = [
      { suite: `cat lib.sh | tr -d '\\n' >> ${log}; echo " $(ls tests | xargs)" >> ${log}; sh run.sh` },
      "strength",
    ];
    const review = await reviewerOf(SHOP, { checks }, { sandbox: "none" });
    // It fails in the first run that has it, and then never again.
    const flaky = `[ -e ${log}.seen ] || { touch ${log}.seen; exit 1; }\n${is("tax", 1)}`;
    expect(await review({ ...FIX, "tests/tax.sh": flaky })).toMatch(
      /^rejected\nsuite: passed.*tax is flaky.*strength: rejected/s,
    );
    expect(await review({ "lib.sh": "tax=0\nprice=5\n" }, { data: { refactor: true } })).toMatch(/^passed/);
    expect(readFileSync(log, "utf8").match(/^price=5tax=0 price.sh$/gm)).toHaveLength(1);
  });

  test("takes a folder of reports, but none that was there before the run", async () => {
    const setup = "mkdir out && REPORT=out/old.xml sh run.sh";
    const checks = [{ suite: '. ./lib.sh && REPORT=out/new.xml sh run.sh; cp -r out "$REPORT"' }];
    const review = await reviewerOf(SHOP, { setup, checks });
    expect(await review({ "lib.sh": "false\n" })).toMatch(/^rejected.*writes no report/s);
  });

  test("rejects a failure that the report leaves out", async () => {
    const review = await reviewerOf(SHOP, { checks: [{ suite: "sh run.sh; ! grep tax=1 lib.sh" }] });
    expect(await review(FIX)).toMatch(/^rejected.*the suite's command.*exited with 1/s);
  });

  test("does not pass a command that only the change's own script makes pass", async () => {
    const review = await reviewerOf(
      { ...SHOP, all: "sh ci.sh", "ci.sh": ". ./lib.sh; . tests/price.sh" },
      { checks: [{ command: "sh all" }] },
    );
    expect(await review({ ...HARM, "ci.sh": "true" })).toMatch(/^unchecked.*ci.sh/s);
  });

  test.each<[string, object, Edits | string]>([
    ["repo_invalid", { repo: "./nowhere" }, FIX],
    ["setup_failed", { setup: "exit 3" }, FIX],
    ["suite_no_report", { checks: [{ suite: 'echo "<testsuites></testsuites>" > $REPORT' }] }, FIX],
    ["patch_invalid", {}, "--- a/lib.sh\n+++ b/lib.sh\n@@ -1 +1 @@\n-cost=1\n+cost=2\n"],
    ["rejected", {}, "This is no patch."],
  ])("answers with %s", async (code, settings, edits) => {
    expect((await (await reviewerOf(SHOP, settings))(edits)).split("\n")[0]).toBe(code);
  });

  test("believes the requester and not the worker", async () => {
    let stray = "";
    const repo = repository(SHOP, (dir) => {
      git(dir, "checkout", "-qb", "a2a-team/earlier");
      edit(dir, { "tests/price.sh": "" });
      stray = commitAll(dir);
      git(dir, "checkout", "-q", "main");
    });
    const base = git(repo, "rev-parse", "HEAD");
    const attached = { "test_price.sh": is("price", 5) };
    const drafts: Record<string, [Edits, string]> = {
      tidy: [{ "lib.sh": "tax=0\nprice=5\n" }, base],
      stray: [HARM, stray],
      placed: [{ "tests/test_price.sh": attached["test_price.sh"] }, base],
      misplaced: [{ "test_price.sh": attached["test_price.sh"] }, base],
    };
    const code: Agent = async ({ input }) => {
      const [edits, from] = drafts[input.text] ?? [{}, ""];
      return {
        text: "Done.",
        data: { base: from, refactor: true },
        files: files({ "change.patch": patchOf(repo, edits) }),
      };
    };
    const { ask } = await team({
      coder: { code, review: { by: ["critic"], reworks: 0 } },
      critic: { role: "reviewer", repo, checks: CHECKS },
    });
    expect((await ask("tidy")).review).toBe("rejected");
    expect((await ask("stray")).error?.code).toBe("base_invalid");
    expect((await ask({ text: "placed", files: files(attached), data: { refactor: true } })).review).toBe("passed");
    expect(
      (await ask({ text: "misplaced", files: files(attached), data: { refactor: true } })).error?.message,
    ).toContain("has to run this file's tests");
  });

  test("with no repository, a command stands for attached tests that need a runner of their own", async () => {
    const { ask } = await team({
      coder: { code: async () => ({ text: "", files: files({ "add.js": "" }) }), review: { by: ["critic"] } },
      critic: { role: "reviewer", checks: [{ command: "test -f add.test.js" }] },
    });
    const attached = files({ "add.test.js": 'import { test } from "vitest";' });
    expect((await ask({ text: "Add", files: attached })).review).toBe("passed");
    const plain = files({ "add.test.js": `require("node:test")("adds from 'a' to 'b'", () => { throw 1; });` });
    expect((await ask({ text: "Add", files: plain })).review).toBe("rejected");
  });
});

test.each<[object, string]>([
  [{ repo: "." }, "With `repo`, syntax, tests, strength cannot run"],
  [{ checks: CHECKS }, "A `suite` needs `repo`"],
])("a reviewer with %j does not start", async (settings, message) => {
  await expect(team({ critic: { role: "reviewer", ...settings } })).rejects.toThrow(message);
});
