import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { defineAgent } from "a2a-team";
import { z } from "zod";

const PLACES = ["staging", "production"];
const deploy = (place: string) => ({ name: `deploy to ${place}`, risk: "irreversible" }) as const;

/** A deploy here is an archive of the shop's newest branch, in the folder `deployed`. */
export default defineAgent({
  options: z.object({ repo: z.string() }),
  actions: () => PLACES.map(deploy),
  open: (_options, { dir }) => dir,
  async run(task, { repo }, dir) {
    const [place, other] = PLACES.filter((name) => task.input.text.split("\n")[0]?.includes(name));
    if (!place || other) return task.reject("Name either staging or production in the first line.");
    const git = (...args: string[]) => execFileSync("git", args, { cwd: join(dir, repo), encoding: "utf8" }).trim();

    // The policy decides this action by its name and its risk, before anything in it runs.
    return task.act(deploy(place), () =>
      task.step("archive", () => {
        const branch = git("branch", "--sort=-committerdate", "--format=%(refname:short)").split("\n")[0] ?? "HEAD";
        mkdirSync(join(dir, "deployed"), { recursive: true });
        git("archive", "--output", join(dir, "deployed", `${place}.tar`), branch);
        return `${branch} is in deployed/${place}.tar.`;
      }),
    );
  },
});
