import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { reviewTeamKeys } from "../../src/config/review-settings.ts";
import type { RepositoryOptions } from "../../src/repository/options.ts";
import { openRepository } from "../../src/repository/repository.ts";
import { cached } from "../../src/repository/setup-cache.ts";
import { sandboxOf } from "../../src/sandbox/sandbox.ts";
import { commitAll, git, repository } from "../support/repositories.ts";
import { folder } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

async function open(repo: string, options: Partial<RepositoryOptions> = {}, settings: unknown = {}) {
  const dir = folder();
  const sandbox = sandboxOf(reviewTeamKeys.sandbox.parse(settings), { dir, stateDir: dir });
  const opened = await openRepository({ repo, base: "HEAD", ...options }, { dir, cacheDir: dir, sandbox, env: {} });
  async function copy(ref?: string) {
    const made = await opened.copyAt(await opened.resolve(ref));
    onTestFinished(() => made.remove());
    return made;
  }
  return { ...opened, copy };
}

describe.skipIf(missing("git") || missing("bwrap"))("a working copy", () => {
  test("gives a patch with binaries, renames, modes, links and odd names, which makes the same tree elsewhere", async () => {
    const files = { "old.txt": "one\ntwo\nthree\n", "run.sh": "true\n", "dir/a": "a", file: "f", "crlf.txt": "a\r\n" };
    const opened = await open(repository(files));
    const [first, second] = [await opened.copy(), await opened.copy()];
    const { output } = await first.run(String.raw`
      mv old.txt '새 "이름".txt'; chmod +x run.sh; printf '\0\377' > blob.bin; printf 'b\r\n' >> crlf.txt
      echo x > $'line\nbreak'; echo x > $'\xff*'; echo x > ./-rf; echo '* text -diff' > .gitattributes
      rm -r dir file; ln -s /etc dir; mkdir file; echo x > file/in; mkdir -p __pycache__; echo x > __pycache__/a.pyc`);
    expect(output).toBe("");
    const patch = await first.patch();
    expect(patch.toString()).toMatch(/GIT binary patch.*\+b\r\n.*new mode 100755.*rename from old.txt/s);
    await second.apply(patch);
    expect(await second.tree()).toBe(await first.tree());
    const changes = await second.changes();
    expect(changes).toHaveLength(13);
    expect(changes).toContainEqual({ path: '새 "이름".txt', status: "added" });

    await second.restore(changes.map(({ path }) => path).filter((path) => path !== "run.sh"));
    expect(await second.changes()).toEqual([{ path: "run.sh", status: "modified" }]);
    expect((await second.run("ls; cat dir/a")).output).toBe("crlf.txt\ndir\nfile\nold.txt\nrun.sh\na");
    await expect(first.apply(patch)).rejects.toMatchObject({ code: "patch_invalid" });
  });

  test("runs no hook or filter that a command wrote, and follows none of its links", async () => {
    const outside = folder({ "secret.txt": "secret" });
    const copy = await (await open(repository({ "a.txt": "a\n" }))).copy();
    await copy.run(`
      git init -q nested; echo x > nested/kept.txt; echo '* filter=mine' | tee .gitattributes > nested/.gitattributes
      for dir in . nested; do for key in core.fsmonitor filter.mine.clean diff.external; do
        git -C $dir config $key 'touch ${outside}/ran'; done; done
      ln -s ${outside} out; ln -s ${outside}/secret.txt $HOME/report.xml; mkfifo pipe`);
    expect((await copy.patch()).toString()).toContain("+++ b/nested/kept.txt");
    for (const path of ["out/secret.txt", `${copy.home}/report.xml`, "pipe", "../git/HEAD", `${outside}/secret.txt`]) {
      await expect(copy.read(path)).rejects.toMatchObject({ code: "path_invalid" });
      await expect(copy.write(path, "x")).rejects.toMatchObject({ code: "path_invalid" });
    }
    expect(readdirSync(outside)).toEqual(["secret.txt"]);
  });

  test("has git for commands, with the base's history and nothing else of the person's", async () => {
    const repo = repository({ "a.txt": "a\n" }, (repo) => {
      writeFileSync(join(repo, "a.txt"), "private\n");
      git(repo, "stash");
    });
    const copy = await (await open(repo)).copy();
    const script = `echo b > a.txt; git diff | tail -1; git log --format=%s; git cat-file -t ${git(repo, "rev-parse", "stash")}`;
    expect((await copy.run(script)).output).toMatch(/^\+b\nBegin\nfatal: /);
    expect((await copy.run("git commit -qam Mine && rm -rf .git")).exitCode).toBe(0);
    expect(await copy.changes()).toEqual([{ path: "a.txt", status: "modified" }]);
  });

  test("holds a limit that the team file states, on its disk too", async () => {
    const copy = await (await open(repository({ a: "" }), {}, { disk: "4MB", time: "20s" })).copy();
    const { stopped } = await copy.run("for n in $(seq 200); do head -c 1000000 /dev/zero > $n; sleep 0.01; done");
    expect(stopped?.limit).toBe("disk");
  });
});

describe.skipIf(missing("git") || missing("bwrap"))("setup", () => {
  test.for([{}, "none"])(
    "runs once, and each copy has its own results at its own path (sandbox: %j)",
    async (sandbox) => {
      const log = join(folder(), "log");
      const setup = `echo ran >> ${log}; mkdir deps; echo "cat $PWD/a.txt" > deps/tool; ln -s $PWD/a.txt deps/link`;
      const opened = await open(repository({ "a.txt": "base " }), { setup }, sandbox);
      const [first] = await Promise.all([opened.copy(), opened.copy()]);
      const script = "printf 'mine ' > a.txt; sh deps/tool; cat deps/link; echo false > deps/tool";
      expect((await first.run(script)).output).toBe("mine mine ");
      expect(await first.changes()).toEqual([{ path: "a.txt", status: "modified" }]);
      const later = await opened.copy();
      expect((await later.run("sh deps/tool")).output).toBe("base ");
      expect(readFileSync(log, "utf8")).toBe("ran\n");
      const patch =
        "diff --git a/deps/x b/deps/x\nnew file mode 100644\n--- /dev/null\n+++ b/deps/x\n@@ -0,0 +1 @@\n+x\n";
      await expect(later.apply(Buffer.from(patch))).rejects.toThrow("it changes deps/x, which `setup` made");
    },
  );

  test("never runs the script of a commit that `base` does not hold", async () => {
    const repo = repository({ "install.sh": "echo person > by" }, (repo) => {
      git(repo, "checkout", "-qb", "work");
      writeFileSync(join(repo, "install.sh"), "echo model > by");
      commitAll(repo);
      git(repo, "checkout", "-q", "main");
    });
    const copy = await (await open(repo, { setup: "sh install.sh" })).copy("work");
    expect((await copy.run("cat by install.sh")).output).toBe("person\necho model > by");
  });

  test("that fails shows its output, and is tried again", async () => {
    const flag = join(folder(), "ready");
    const opened = await open(repository({ a: "" }), { setup: `cat ${flag}` });
    const message = expect.stringMatching(/exit code 1 at \w{12}\.\ncat: .*ready/);
    await expect(opened.copy()).rejects.toMatchObject({ code: "setup_failed", message });
    writeFileSync(flag, "");
    await opened.copy();
  });

  test("goes on past the lock and the half-made entry of a process that was killed", async () => {
    const cache = folder({ "key.draft-1/half": "" });
    mkdirSync(join(cache, "key.lock"));
    utimesSync(join(cache, "key.lock"), 0, 0);
    const entry = await cached(cache, "key", async (draft) => writeFileSync(join(draft, "whole"), ""));
    expect(readdirSync(entry)).toEqual(["whole"]);
    expect(existsSync(join(cache, "key.lock"))).toBe(false);
  });
});
