/** Lays out a commit with two git directories: one outside the sandbox's reach, and one for commands to use. */

import { existsSync } from "node:fs";
import { appendFile, copyFile, mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { TeamError } from "../core/errors.ts";
import { ignore } from "../core/waiting.ts";
import { fields, type Git, gitIn, line } from "./git.ts";
import type { Scratch } from "./scratch.ts";
import { findSource, objectId, type Source } from "./source.ts";

const HISTORY_COMMITS = 100;
/** Outranks every .gitattributes, so that a file's bytes are its blob's, and no text can be made to look binary. */
const AS_STORED = "* -text -filter -ident !eol !diff !working-tree-encoding\n";
/** What running tests leaves, even in a repository that does not ignore it. */
const BY_PRODUCTS = ["__pycache__/", ".pytest_cache/", "node_modules/"];

async function makeGitDir(dir: string, { objectFormat }: Source, commit: string, ignored: string[]): Promise<void> {
  await Promise.all(
    ["objects/info", "objects/pack", "refs", "info"].map((sub) => mkdir(join(dir, sub), { recursive: true })),
  );
  const literal = ignored.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?")}`);
  const format =
    objectFormat === "sha1" ? "" : `repositoryformatversion = 1\n[extensions]\nobjectformat = ${objectFormat}\n`;
  const files = {
    HEAD: `${commit}\n`,
    config: `[core]\nbare = false\n${format}[user]\nname = sandbox\nemail = sandbox@localhost\n`,
    "info/attributes": AS_STORED,
    "info/exclude": `${[...BY_PRODUCTS, ...literal].join("\n")}\n`,
  };
  await Promise.all(Object.entries(files).map(([name, text]) => writeFile(join(dir, name), text)));
}

/** Only the commit's own recent history: the person's other branches and stash are none of a command's business. */
async function copyHistory(git: Git, dir: string, commit: string): Promise<void> {
  const recent = ["rev-list", `--max-count=${HISTORY_COMMITS}`, commit];
  const commits = line(await git([...recent, "--parents"]))
    .split("\n")
    .map((row) => row.split(" "));
  const kept = new Set(commits.map(([id]) => id));
  const oldest = commits.filter((ids) => ids.length === 1 || ids.some((id) => !kept.has(id)));
  await writeFile(join(dir, "shallow"), oldest.map(([id]) => `${id}\n`).join(""));
  // A partial clone has the files of some commits only.
  const input = await git([...recent, "--objects", "--no-object-names", "--missing=allow-any"]);
  await git(["pack-objects", "-q", "--window=0", "--compression=1", join(dir, "objects/pack/pack")], { input });
}

/** A git of its own in `dir`, which reads the source's objects and adds none to them. */
export async function privateGit(
  source: Source,
  commit: string,
  dir: string,
  work: string,
  ignored: string[] = [],
): Promise<Git> {
  await makeGitDir(dir, source, commit, ignored);
  await writeFile(join(dir, "objects/info/alternates"), `${join(source.gitDir, "objects")}\n`);
  await copyFile(join(source.gitDir, "shallow"), join(dir, "shallow")).catch(ignore);
  return gitIn(work, { GIT_DIR: dir, GIT_WORK_TREE: work });
}

/** Writes the commit's files, and those of each submodule that the person has checked out. */
async function layOut(source: Source, commit: string, git: Git, { root, work }: Omit<Scratch, "home">): Promise<void> {
  await git(["read-tree", "--reset", "-u", commit]);
  if (!existsSync(join(work, ".gitmodules"))) return;
  for (const entry of fields(await git(["ls-tree", "-r", "-z", commit]))) {
    const [, pinned, path] = /^160000 commit (\w+)\t(.+)$/s.exec(entry) ?? [];
    if (!pinned || !path || !existsSync(join(source.root, path, ".git"))) continue;
    const inner = await findSource(join(source.root, path));
    if (!(await objectId(inner.git, `${pinned}^{commit}`))) {
      throw new TeamError("repo_invalid", `The submodule ${path} lacks the commit ${pinned}.`, {
        hint: `Run \`git submodule update --recursive\` in ${source.root}.`,
      });
    }
    const folders = { root, work: join(work, path) };
    const own = await privateGit(inner, pinned, await mkdtemp(join(root, "submodule-")), folders.work);
    await layOut(inner, pinned, own, folders);
  }
}

/** Gives the git that keeps track of the copy. `ignored` are paths in it that are no part of any change. */
export async function checkOut(source: Source, commit: string, scratch: Scratch, ignored: string[] = []): Promise<Git> {
  const [outer, inner] = [join(scratch.root, "git"), join(scratch.work, ".git")];
  const git = await privateGit(source, commit, outer, scratch.work, ignored);
  await makeGitDir(inner, source, commit, ignored);
  await Promise.all([layOut(source, commit, git, scratch), copyHistory(git, inner, commit)]);
  await copyFile(join(outer, "index"), join(inner, "index"));
  // From here on git writes only the entries that change, where it would write them all at each tool call.
  await appendFile(join(outer, "config"), "[core]\nsplitIndex = true\n");
  return git;
}
