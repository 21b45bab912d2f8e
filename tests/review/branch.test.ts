import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { commitAll, git, repository } from "../support/repositories.ts";
import { folder, freePorts, team, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { files } from "./files.ts";
import { CHECKS, edit, FIX, SHOP } from "./shop.ts";

/** `fix` is checked out, and `more` adds a commit to it. */
function shop(): string {
  return repository({ ...SHOP, "critic.pub": "", "notes.txt": "One\r\nTwo\r\n" }, (repo) => {
    git(repo, "checkout", "-qb", "fix");
    edit(repo, { ...FIX, "notes.txt": "One\r\n2\r\n" });
    commitAll(repo, "Charge tax");
    git(repo, "checkout", "-qb", "more");
    edit(repo, { "critic.pub": "another key" });
    commitAll(repo);
    git(repo, "checkout", "-q", "fix");
  });
}

describe.skipIf(missing("bwrap") || missing("git"))("a person's own change", { timeout: 120_000 }, () => {
  test("is the same tree on the same base, as a branch or as any form of patch", async () => {
    const repo = shop();
    const { ask } = await team({ critic: { role: "reviewer", repo, checks: [{ command: "true" }] } });
    const change = { base: git(repo, "rev-parse", "main"), tree: git(repo, "rev-parse", "fix^{tree}") };
    const mail = `${git(repo, "format-patch", "--stdout", "main")}\n`;
    const wide = Buffer.from(`\ufeff${git(repo, "diff", "main")}\n`.replaceAll("\n", "\r\n"), "utf16le");
    for (const request of [
      { text: "fix" },
      { text: "", files: files({ "0001.patch": mail.replace(/\r?\n/g, "\r\n") }) },
      { text: "", files: [{ name: "fix.diff", mediaType: "text/plain", bytes: wide }], data: { base: "main" } },
    ]) {
      const { verdicts, error } = await ask(request);
      expect(verdicts, error?.message).toMatchObject([{ outcome: "passed", change }]);
    }
  });

  test("is proven with no model, and its branch verified with only the verdicts and a public key", async () => {
    const repo = shop();
    const agents = { critic: { role: "reviewer", repo, checks: CHECKS } };
    const dir = folder({ "team.yaml": teamFile(agents, { port: await freePorts() }) });
    const asked = await cli(dir, ["ask", "--data", '{ "branch": "fix" }', "--out", "proof"]);
    expect(asked.code, asked.stderr).toBe(0);
    expect((await cli(dir, ["verify", "proof", "--branch", "fix", "--repo", repo])).stdout).toContain("Review: passed");

    const key = (await cli(dir, ["keys", "show", "critic"])).stdout;
    const ci = folder();
    git(ci, "clone", "-q", repo, ".");
    writeFileSync(join(ci, "critic.pub"), key);
    const verify = (...args: string[]) =>
      cli(ci, ["verify", join(dir, "proof/a2a-team.verdicts.json"), "--key", "critic.pub", "--branch", ...args]);
    expect((await verify("HEAD")).code).toBe(0);
    expect(await verify("more")).toMatchObject({ code: 1, stderr: expect.stringContaining("more has the tree") });

    // Each of these is genuinely reviewed, but not all that a merge would bring, or not under a key to be trusted.
    const review = (data: object) => cli(dir, ["ask", "--data", JSON.stringify(data), "--out", "proof", "--force"]);
    await review({ branch: "more", base: "fix", refactor: true });
    expect((await verify("more", "--base", "origin/main")).stderr).toContain("has commits that were not reviewed");
    expect((await verify("more")).stderr).toContain("more changes critic.pub");
  });
});
