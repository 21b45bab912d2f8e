import { mkdir, mkdtemp, realpath, rm, utimes, writeFile } from "node:fs/promises";
import { availableParallelism, homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Sandbox, SandboxFile, SandboxJob, SandboxResult, SandboxSettings } from "../core/agent/sandbox.ts";
import { TeamError } from "../core/errors.ts";
import { concurrencyLimit } from "../core/waiting.ts";
import type { Confinement, Launch } from "./backend.ts";
import { bubblewrap, MOUNTED } from "./bubblewrap.ts";
import { layoutProblem, relativeName } from "./file-names.ts";
import { supervise } from "./supervise.ts";

const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];
const LONG_AGO = new Date("2000-01-01");

/** The time limit is by the clock, so jobs take turns rather than slow each other into it. */
const inTurn = concurrencyLimit(availableParallelism());

async function layOut(folder: string, files: readonly SandboxFile[], { disk }: SandboxSettings): Promise<void> {
  const problem = layoutProblem(files.map(({ name }) => name));
  if (problem) throw new TeamError("files_invalid", problem, { hint: "Give each file a relative path of its own." });
  if (files.reduce((sum, { bytes }) => sum + bytes.length + 4096, 0) >= disk) {
    throw new TeamError("files_invalid", "The files are larger than the sandbox's disk.", {
      hint: "Raise sandbox.disk in the team file.",
    });
  }
  await mkdir(folder);
  for (const { name, bytes } of files) {
    const path = join(folder, relativeName(name) ?? "");
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, bytes, { mode: 0o755 });
    await utimes(path, LONG_AGO, LONG_AGO);
  }
}

function hasOwnMounts({ isolated }: SandboxSettings): boolean {
  return isolated && process.platform !== "darwin";
}

async function launchOf(confinement: Confinement): Promise<Launch> {
  const { settings, scratch } = confinement;
  if (process.platform === "win32") {
    throw new TeamError("sandbox_unavailable", "Code cannot be run on Windows itself.", {
      hint: "Run the team under WSL2, with bubblewrap installed.",
    });
  }
  if (hasOwnMounts(settings)) return bubblewrap(confinement);
  const folders = { input: join(scratch, "input"), work: join(scratch, "work"), tmp: join(scratch, "tmp") };
  await Promise.all([mkdir(folders.work), mkdir(folders.tmp)]);
  const prefix = settings.isolated ? (await import("./seatbelt.ts")).seatbelt(confinement) : [];
  return { prefix, ...folders, home: folders.tmp, ...confinement.folders };
}

/** The sandbox of a team, under its `sandbox` key. */
export function sandboxOf(limits: SandboxSettings, { dir, stateDir }: { dir: string; stateDir: string }): Sandbox {
  const extra = limits.read.map((path) => resolve(dir, path.replace(/^~(?=\/|$)/, homedir())));

  async function run(job: SandboxJob): Promise<SandboxResult> {
    job.signal?.throwIfAborted();
    const { files = [], toolchains = [], folders } = job;
    const stated = Object.fromEntries(limits.stated.map((limit) => [limit, limits[limit]]));
    const settings = { ...limits, ...job.defaults, ...stated, ...(job.timeMs !== undefined && { time: job.timeMs }) };
    const scratch = await realpath(await mkdtemp(join(tmpdir(), "a2a-sandbox-")));
    try {
      await layOut(join(scratch, "input"), files, settings);
      const read = [...toolchains.flatMap((toolchain) => toolchain.read), ...extra];
      const hidden = await Promise.all([dir, stateDir, homedir()].map((path) => realpath(path).catch(() => path)));
      const launch = await launchOf({ settings, scratch, folders, read, hidden });
      const found = toolchains.map(({ executable }) => dirname(executable));
      const named = extra.flatMap((path) => [join(path, "bin"), path]);
      // A check picks its own tools, and a project's are the person's to choose.
      const programs = folders ? [...named, ...found] : [...found, ...named];
      const env = {
        PATH: [...programs, ...SYSTEM_PATH, ...(settings.isolated ? [] : [process.env.PATH])].join(":"),
        HOME: launch.home,
        TMPDIR: launch.tmp,
        LANG: "C.UTF-8",
        NO_COLOR: "1",
        ...Object.fromEntries(toolchains.flatMap((toolchain) => Object.entries(toolchain.env))),
        ...job.env,
      };
      const result = await supervise(launch, job, settings, env);
      return { ...result, output: result.output.replaceAll(`${launch.work}/`, "") };
    } finally {
      await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  return {
    settings: limits,
    pathsOf: (folders) => (hasOwnMounts(limits) ? MOUNTED : folders),
    run: (job) => inTurn(() => run(job), job.signal),
  };
}
