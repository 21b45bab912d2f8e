/** What commands in a copy find around them. */

import { dirname, join } from "node:path";
import type { Limit, Toolchain } from "../core/agent/sandbox.ts";
import { go, installed, java, maven, nodeWithTools, python } from "../sandbox/toolchains.ts";

const GB = 2 ** 30;

/** A project's suite needs more than one generated file does. */
export const SUITE_LIMITS: Record<Limit, number> = {
  time: 600_000,
  memory: 4 * GB,
  processes: 512,
  disk: 4 * GB,
  output: 16 * 2 ** 20,
};

/** Maven and Go keep what they download outside the project, so `setup` and later commands are given one place. */
export function cacheVariables(home: string, mavenOptions = ""): Record<string, string> {
  return {
    GOPATH: join(home, "go"),
    GOBIN: join(home, "go/bin"),
    GOMODCACHE: join(home, "go/pkg/mod"),
    GOCACHE: join(home, ".cache/go-build"),
    MAVEN_OPTS: `${mavenOptions} -Dmaven.repo.local=${join(home, ".m2/repository")}`,
  };
}

export function offlineVariables(home: string): Record<string, string> {
  return {
    // Maven distrusts a file that it noted as coming from a mirror, unless it is kept from finding the note.
    ...cacheVariables(home, "-Daether.enhancedLocalRepository.trackingFilename=_offline.repositories"),
    GOPROXY: "off",
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
    CI: "1",
    PAGER: "cat",
    TQDM_DISABLE: "1",
  };
}

const PROGRAM_FOLDERS = { ".venv": "bin", venv: "bin", node_modules: ".bin" };

/** Where `setup` put the project's own programs, from the repository's top. No patch can write there. */
export function projectPrograms(setupResults: readonly string[], prefix: string): string[] {
  return [...new Set([prefix, ""])].flatMap((folder) =>
    Object.entries(PROGRAM_FOLDERS)
      .filter(([name]) => setupResults.includes(join(folder, name)))
      .map(([name, programs]) => join(folder, name, programs)),
  );
}

/** Those that this machine has. The system's come last on the PATH, where they hide no version that the person chose. */
export async function installedToolchains(): Promise<Toolchain[]> {
  const rank = ({ executable }: Toolchain): number => Number(/^(\/usr(\/local)?)?\/bin$/.test(dirname(executable)));
  const toolchains = await installed(python, nodeWithTools, java, maven, go);
  return toolchains.sort((a, b) => rank(a) - rank(b));
}
