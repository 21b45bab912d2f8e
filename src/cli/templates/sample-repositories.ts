import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { gitIn } from "../../repository/git.ts";

const AUTHOR = ["-c", "user.name=a2a-team", "-c", "user.email=a2a-team@localhost"];

/** A package cannot hold a repository, so a sample becomes one here. Gives what is left for the person to do. */
export async function provideRepositories(folders: readonly string[]): Promise<string[]> {
  const notes: string[] = [];
  for (const folder of folders.filter((sample) => !existsSync(join(sample, ".git")))) {
    const git = gitIn(folder);
    try {
      await git(["init", "--initial-branch=main"]);
      await git(["add", "--all"]);
      await git([...AUTHOR, "commit", "--message", "Add the sample"]);
    } catch (error) {
      notes.push(`${messageOf(error)} Make ${folder} a git repository, and commit its files.`);
    }
  }
  return notes;
}
