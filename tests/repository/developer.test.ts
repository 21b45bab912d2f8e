import { readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Prompt } from "../../src/core/model/model.ts";
import type { Agent } from "../../src/index.ts";
import { program } from "../../src/repository/programs.ts";
import { commitMessage } from "../../src/roles/developer/commit-message.ts";
import { scriptedModel } from "../../src/testing.ts";
import { start } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { commitAll, git, keepsUntouched, repository } from "../support/repositories.ts";
import { folder, team, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

const calls = (...made: [string, Record<string, string | number>][]) => ({
  toolCalls: made.map(([name, input]) => ({ name, input })),
});
const shell = (command: string) => calls(["shell", { command }]);
const results = (prompt: Prompt | undefined) =>
  prompt?.messages?.flatMap(({ role, text }) => (role === "tool" ? [text] : [])) ?? [];
const branches = (repo: string) => git(repo, "branch", "--list", "a2a-team/*", "--format=%(refname:short)");

/** The copies that this process holds. */
function copies(): string[] {
  return readdirSync(tmpdir()).filter((name) => name.startsWith("a2a-copy-") && name.includes(`-${process.pid}-`));
}

async function developer(repo: string, replies: Parameters<typeof scriptedModel>[0], keys: object = {}) {
  const model = scriptedModel(replies);
  return { model, ...(await team({ coder: { role: "developer", repo, ...keys } }, {}, { model })) };
}

describe.skipIf(missing("git") || missing("bwrap"))("a developer", () => {
  test("leaves a branch and a patch, and a dirty checkout with its hooks as it was", async () => {
    const files = { "price.js": "a + b\nb\nb\n", "win.txt": "one\r\ntwo\r\n", "AGENTS.md": "Use tabs." };
    const repo = repository(files, (repo) => {
      for (const step of ["stash", "add"]) {
        writeFileSync(join(repo, "price.js"), step);
        git(repo, ...(step === "add" ? ["add", "."] : ["stash"]));
      }
      writeFileSync(join(repo, ".git/hooks/reference-transaction"), "#!/bin/sh\ntouch ran\n", { mode: 0o755 });
    });
    const coder = await developer(repo, [
      calls(
        ["edit", { path: "price.js", old: "b\n", new: "c\n" }],
        ["edit", { path: "price.js", old: "absent", new: "c" }],
        ["edit", { path: "price.js", old: "a + b", new: "$& * b" }],
        ["edit", { path: "win.txt", old: "one\ntwo", new: "1\n2" }],
        ["write", { path: "test/가격.js", content: "test" }],
        ["read", { path: "price.js" }],
        ["read", { path: "../git/HEAD" }],
        ["shell", { command: "seq 100000; cat $HOME/attachments/log.txt; exit 3" }],
        ["write", { path: ".git/hooks/pre-commit", content: "false" }],
      ),
      "Multiply the price\n\nIt was added.",
    ]);
    const attached = { name: "log.txt", mediaType: "text/plain", bytes: Buffer.from("attached") };
    const result = await coder.ask({ text: "Fix the price", files: [attached] });
    const [base, branch] = [git(repo, "rev-parse", "HEAD"), `a2a-team/${result.run}`];
    expect(result).toMatchObject({ state: "completed", warnings: [] });
    expect(result.data).toEqual({ branch, base, commit: git(repo, "rev-parse", branch) });
    expect(git(repo, "log", "--format=%B", `main..${branch}`)).toBe(
      `Multiply the price\n\nIt was added.\n\nRun: ${result.run}`,
    );
    expect(git(repo, "show", `${branch}:price.js`, `${branch}:win.txt`)).toBe("$& * b\nb\nb\n1\r\n2");
    const [patch] = await coder.files(result.run);
    expect(patch?.name).toBe("change.patch");
    expect(Buffer.from(patch!.bytes!).toString().trim()).toBe(git(repo, "diff", "--binary", base, branch));

    expect(coder.model.prompts[0]?.system).toContain("Use tabs.");
    const said = results(coder.model.prompts[1]);
    expect(said.slice(0, 2)).toEqual([
      expect.stringContaining("matches 3 places in price.js (lines 1, 2, 3)"),
      expect.stringContaining("matches nothing"),
    ]);
    expect(said.slice(5, 7)).toEqual(["$& * b\nb\nb\n", expect.stringContaining("is outside the working copy")]);
    expect(said[7]).toMatch(/^1\n2\n.*characters left out.*100000\nattached\n.*Exit code 3/s);
    expect(said[8]).toContain("That adds nothing to your change");
    expect(said[7]?.length).toBeLessThan(10_300);
    expect(copies()).toEqual([]);
  });

  test("goes on with its branch, or beside it while that is checked out, and starts from a request's base", async () => {
    const repo = folder({ a: "" });
    git(repo, "init", "-qb", "main");
    const base = commitAll(repo, "Begin");
    const coder = await developer(
      repo,
      ["one", "two", "three", "four"].flatMap((name) => [shell(`ls > ${name}`), "Done."]),
    );
    const first = await coder.ask("Add one");
    const branch = `a2a-team/${first.run}`;
    const second = await coder.ask("Add two", { continue: first.run });
    expect(second.data).toMatchObject({ branch, base });
    expect(git(repo, "log", "--format=%s", branch)).toBe("Add two\nAdd one\nBegin");

    git(repo, "checkout", "-q", branch);
    keepsUntouched(repo);
    const tip = git(repo, "rev-parse", branch);
    const third = await coder.ask("Add three", { continue: second.run });
    expect(third.warnings).toEqual([expect.stringContaining("is checked out")]);
    expect(git(repo, "rev-parse", branch, `a2a-team/${third.run}^`)).toBe(`${tip}\n${tip}`);

    const fourth = await coder.ask({ text: "Add four", data: { base: `a2a-team/${third.run}` } });
    expect(git(repo, "show", `a2a-team/${fourth.run}:four`)).toBe("a\nfour\none\nthree\ntwo");
  });

  test("reworks its draft, and makes a branch only of work that passed", async () => {
    const repo = repository({ a: "" });
    const model = scriptedModel([
      shell("echo 1 > one"),
      "One.",
      shell("cat one > two"),
      "Two.",
      shell("touch x"),
      "X.",
      shell("touch y"),
      "Y.",
    ]);
    const checks = [{ command: "grep -q b/two change.patch" }];
    const coder = { role: "developer", repo, review: { by: ["critic"], reworks: 1 } };
    const running = await team({ coder, critic: { role: "reviewer", checks } }, {}, { model: { coder: model } });
    const passed = await running.ask("Add two files");
    expect(passed).toMatchObject({ review: "passed", data: { branch: `a2a-team/${passed.run}` } });
    expect(git(repo, "log", "--format=%s", "--name-only", `main..a2a-team/${passed.run}`)).toBe(
      "Add two files\n\none\ntwo",
    );
    const rejected = await running.ask("Add others");
    expect(rejected).toMatchObject({ error: { code: "review_rejected" }, files: [{ name: "change.patch" }] });
    expect(branches(repo)).toBe(`a2a-team/${passed.run}`);
  });

  test("a later step needs a proof of its own, and keeps the tests of the step before", async () => {
    // Each file in tests/ is a test, which passes if a file of its name exists.
    const suite = `for t in $(ls tests); do echo "<testcase name='$t'>$(test -e $t || echo '<failure/>')</testcase>"; done | (echo '<testsuite>'; cat; echo '</testsuite>') > $REPORT`;
    const repo = repository({ a: "", "tests/a": "" });
    const model = scriptedModel(
      Array(14).fill(({ messages = [] }: Prompt) =>
        messages.at(-1)?.role === "tool" ? "Done." : shell(messages.at(-1)?.text?.split("\n")[0] ?? ""),
      ),
    );
    const coder = { role: "developer", repo, review: { by: ["critic"], reworks: 0 } };
    const critic = { role: "reviewer", repo, checks: [{ suite }, "strength"] };
    const running = await team({ coder, critic }, {}, { model: { coder: model } });
    const { run, data } = await running.ask("touch b tests/b");
    const { base, commit } = data as { base: string; commit: string };
    const refusal = async (text: string) => (await running.ask({ text, data })).error?.message;
    expect(await refusal("touch c")).toMatch(/strength: rejected. This step alone.*No test passes/);
    expect(await refusal("rm b tests/b; touch c tests/c")).toContain("b passed at the base, and is now gone");
    expect(await refusal("true")).toContain("changes no file");

    const untested = await running.ask("touch c", { continue: run });
    expect(untested.error?.message).toContain("Add a test that fails without the change to c.");
    const proven = await running.ask("touch tests/c", { continue: untested.run });
    expect(proven).toMatchObject({ review: "passed", data: { base, parent: commit } });
    expect(proven.verdicts.at(-1)?.change).toEqual({ base, tree: git(repo, "rev-parse", `a2a-team/${run}^{tree}`) });
    const tidied = await running.ask({ text: "echo >> c", data: { refactor: true } }, { continue: proven.run });
    expect(tidied.review).toBe("passed");
  });

  test("runs the programs that setup installed, shows each call, and counts a rename as one file", async () => {
    const setup = "mkdir -p .venv/bin && echo 'echo own' > .venv/bin/python3 && chmod +x .venv/bin/python3";
    const coder = await developer(repository({ a: "text" }), [shell("python3;\nmv a b"), "Done."], { setup });
    const { text, run } = await coder.ask("Rename it");
    expect(results(coder.model.prompts[1])).toEqual(["own\nExit code 0. Calls that have changed files so far: 1."]);
    expect(text).toContain("1 file changed");
    expect(JSON.stringify(await coder.timeline(run))).toContain("shell python3; mv a b");
  });

  test("gives each task of one run a copy and a branch of its own", async () => {
    const repo = repository({ a: "" });
    const reply = ({ messages = [] }: Prompt) =>
      messages.at(-1)?.role === "tool" ? "Done." : shell(`touch ${messages.at(-1)?.text}`);
    const lead: Agent = async (task) => {
      const both = await Promise.all(["x", "y"].map((name) => task.call("coder", name)));
      return { text: "", data: [...both, await task.call("coder", "z")].map(({ data }) => data ?? null) };
    };
    const members = { lead: { code: lead, calls: ["coder"] }, coder: { role: "developer", repo } };
    const { run, data } = await (await team(members, {}, { model: scriptedModel(Array(6).fill(reply)) })).ask("go");
    expect(branches(repo)).toBe(["", "-2", "-3"].map((end) => `a2a-team/${run}${end}`).join("\n"));
    expect((data as any[]).map(({ branch }) => git(repo, "diff", "--name-only", "main", branch))).toEqual([
      "x",
      "y",
      "z",
    ]);
  });

  test("works in a folder of a worktree with a submodule, and holds no copy while it waits", async () => {
    const library = repository({ "lib.txt": "library\n" });
    const worktree = join(folder(), "tree");
    const repo = repository({ "app/a.txt": "a\n", ".gitattributes": "*.psd filter=lfs\n" }, (repo) => {
      git(repo, "worktree", "add", "-q", worktree);
      git(worktree, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "lib");
      commitAll(worktree);
    });
    const replies = [
      calls(["write", { path: "b.txt", content: "b\n" }]),
      shell("cat ../lib/lib.txt b.txt > a.txt"),
      "Done.",
    ];
    const coder = await developer(join(keepsUntouched(worktree), "app"), replies, { approve: ["shell"] });
    const { run, state } = await coder.ask("Copy it");
    expect(state).toBe("input-required");
    await expect.poll(() => copies(), { timeout: 20_000 }).toEqual([]);
    const result = await coder.ask("yes", { continue: run });
    expect(result.warnings).toEqual([expect.stringContaining("Git LFS pointers")]);
    expect(git(repo, "diff", "--name-only", "tree", `a2a-team/${run}`)).toBe("app/a.txt\napp/b.txt");
    expect(git(repo, "show", `a2a-team/${run}:app/a.txt`)).toBe("library\nb");
  });

  test("after kill -9 its copy comes back from the journal, and no call or command is repeated", async () => {
    const repo = repository({ a: "" });
    const script = [
      shell("head -c 64 /dev/urandom > random; sha1sum random > sum"),
      "hang",
      shell("sha1sum -c sum"),
      "Done.",
    ];
    const server = await modelServer((_, turn) =>
      script[turn - 1] === "hang" ? new Promise(() => {}) : script[turn - 1]!,
    );
    const settings = { model: server.model, allow_private: ["127.0.0.1"] };
    const dir = folder({ "team.yaml": teamFile({ coder: { role: "developer", repo } }, settings) });
    const TMPDIR = folder();
    const asked = start(dir, ["ask", "Add a random file", "--json"], { TMPDIR });
    await expect.poll(() => server.requests.length).toBe(2);
    const pid = Number(
      readdirSync(TMPDIR)
        .join()
        .match(/a2a-copy-\w+-(\d+)-/)?.[1],
    );
    process.kill(pid, "SIGKILL");
    const { run, state } = (await asked.finished).json;
    expect(state).toBe("completed");
    expect(server.requests).toHaveLength(4);
    expect(server.requests[3].messages.at(-1).content).toContain("random: OK");
    expect(git(repo, "diff", "--name-only", "main", `a2a-team/${run}`)).toBe("random\nsum");
    expect(readdirSync(TMPDIR).join()).not.toContain("a2a-copy");
  });

  test("makes no branch when nothing changed, and undoes a change that is too large", async () => {
    const repo = repository({ a: "" });
    const coder = await developer(repo, [shell("yes | head -c 13000000 > big"), "괜찮습니다."]);
    expect(await coder.ask("문제가 있나요?")).toMatchObject({
      text: "괜찮습니다.\n\n바뀐 파일이 없습니다.",
      data: null,
      files: [],
    });
    expect(results(coder.model.prompts[1])[0]).toContain("were undone");
    expect(branches(repo)).toBe("");
  });

  test("says what is wrong with the repository, the base or setup before it calls a model", async () => {
    const repo = repository({ a: "" }, (repo) => {
      writeFileSync(join(repo, "a"), "private");
      git(repo, "stash");
    });
    const empty = folder();
    git(empty, "init", "-q");
    const cases = {
      absent: [{ repo: join(repo, "absent") }, "repo_invalid", "is not a folder"],
      plain: [{ repo: folder() }, "repo_invalid", "is not in a git repository"],
      empty: [{ repo: empty }, "base_invalid", "has no commit yet"],
      unknown: [{ repo, base: "--all" }, "base_invalid", 'no branch or commit "--all"'],
      failing: [{ repo, setup: "echo no registry; exit 7" }, "setup_failed", "exit code 7"],
      stash: [{ repo }, "base_invalid", "is on no branch"],
    } as const;
    const agents = Object.entries(cases).map(([name, [keys]]) => [name, { role: "developer", expose: true, ...keys }]);
    const running = await team(Object.fromEntries(agents), { entry: "absent" }, { model: scriptedModel([]) });
    for (const [to, [, code, words]] of Object.entries(cases)) {
      const { error } = await running.ask({ text: "go", data: to === "stash" ? { base: "stash" } : {} }, { to });
      expect(error).toMatchObject({ code, message: expect.stringContaining(words), hint: expect.any(String) });
    }
  });
});

test("a program that a stop signal ends is run again, and one that is killed says so", async () => {
  const script = "test -e ran || { : >ran; kill -TERM $$; }; echo done";
  expect(String(await program("sh", ["-c", script], { cwd: folder() }))).toBe("done\n");
  await expect(program("sh", ["-c", "kill -KILL $$"])).rejects.toThrow("it was ended by SIGKILL");
});

test("a commit's subject is the model's if it wrote one, and else the request's first sentence", () => {
  expect(commitMessage("Round prices\n\nWhy.\u001b[2J", "x", "r")).toBe("Round prices\n\nWhy.[2J\n\nRun: r\n");
  expect(commitMessage("Done.", "Fix the cart. It crashes.", "r")).toBe("Fix the cart\n\nDone.\n\nRun: r\n");
  expect(commitMessage("", "word ".repeat(40), "r")).toMatch(/^(word ){13}word…\n\nRun: r\n$/);
});
