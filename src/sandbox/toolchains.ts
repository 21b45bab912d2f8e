/** Finds the interpreters and compilers of this machine. Each finder throws `tool_missing` with the remedy. */

import { execFile } from "node:child_process";
import { readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Toolchain } from "../core/agent/sandbox.ts";
import { TeamError } from "../core/errors.ts";

const ASK_PYTHON = `
import sys
sys.path = [path for path in sys.path if path]
import json, platform, site
user_site = site.getusersitepackages() if site.ENABLE_USER_SITE else ""
print(json.dumps([sys.executable, platform.python_version(), user_site, sys.prefix, sys.base_prefix]))`;

/** A failure is not remembered, so a tool that is installed later is found without a restart. */
function remembered(find: () => Promise<Toolchain>, missing: string, hint: string): () => Promise<Toolchain> {
  let found: Promise<Toolchain> | undefined;
  return () => {
    found ??= find().catch((cause: unknown) => {
      found = undefined;
      throw new TeamError("tool_missing", missing, { hint, cause });
    });
    return found;
  };
}

/** The program itself says where it is, which sees through the shims of pyenv, asdf and the like. */
async function ask(program: string, args: string[]): Promise<{ stdout: string; stderr: string }> {
  return promisify(execFile)(program, args, { timeout: 60_000 });
}

export const python: () => Promise<Toolchain> = remembered(
  async () => {
    const { stdout } = await ask("python3", ["-c", ASK_PYTHON]);
    const [executable = "", version = "", userSite = "", ...prefixes] = JSON.parse(stdout) as string[];
    // Only these parts of a prefix, which may itself be the home or the team's folder.
    const parts = prefixes.flatMap((prefix) => ["bin", "lib", "lib64", "pyvenv.cfg"].map((part) => join(prefix, part)));
    const env = {
      PYTHONPATH: userSite,
      PYTHONDONTWRITEBYTECODE: "1",
      PYTHONUNBUFFERED: "1",
      PYTHONUTF8: "1",
      OPENBLAS_NUM_THREADS: "1",
      MPLBACKEND: "Agg",
    };
    const read = [...parts, userSite].filter((path) => path && !/^\/usr\/(bin|lib|lib64|pyvenv\.cfg)$/.test(path));
    return { executable, version, read, env };
  },
  "Python is not installed.",
  "Install Python 3, so that python3 is on the PATH.",
);

export async function node(): Promise<Toolchain> {
  const { execPath, versions } = process;
  return { executable: execPath, version: versions.node, read: [execPath, join(execPath, "../../lib")], env: {} };
}

/** npm, npx and their like are links beside the `node` that they came with. */
export async function nodeWithTools(): Promise<Toolchain> {
  const toolchain = await node();
  return { ...toolchain, read: [...toolchain.read, dirname(toolchain.executable)] };
}

export const java: () => Promise<Toolchain> = remembered(
  async () => {
    const { stderr } = await ask("java", ["-XshowSettings:properties", "-version"]);
    const property = (name: string): string => new RegExp(`^\\s*${name} = (.+)$`, "m").exec(stderr)?.[1] ?? "";
    const home = property("java.home");
    if (!readdirSync(join(home, "bin")).includes("javac")) throw new Error(`${home} has no javac.`);
    // Distributions keep a JDK's configuration under /etc, and link to it.
    const configuration = readdirSync("/etc").filter((entry) => /^(java|crypto-policies)/.test(entry));
    const read = [home, ...configuration.map((entry) => join("/etc", entry))];
    return { executable: join(home, "bin/java"), version: property("java.version"), read, env: { JAVA_HOME: home } };
  },
  "No Java development kit is installed.",
  "Install one (apt install default-jdk-headless), so that java and javac are on the PATH.",
);

export const maven: () => Promise<Toolchain> = remembered(
  async () => {
    const executable = realpathSync((await ask("sh", ["-c", "command -v mvn"])).stdout.trim());
    // Not `conf` or /etc/maven as a whole, whose settings.xml may hold a repository's password.
    const own = ["bin", "boot", "lib", "conf/logging"].map((part) => join(executable, "../..", part));
    return { executable, version: "", read: [...own, "/etc/maven/m2.conf", "/etc/maven/logging"], env: {} };
  },
  "Maven is not installed.",
  "Install it (apt install maven), so that mvn is on the PATH.",
);

export const go: () => Promise<Toolchain> = remembered(
  async () => {
    const [root = "", version = ""] = (await ask("go", ["env", "GOROOT", "GOVERSION"])).stdout.split("\n");
    return { executable: join(root, "bin/go"), version, read: [root], env: {} };
  },
  "Go is not installed.",
  "Install it, so that go is on the PATH.",
);

/** Those of these that the machine has. */
export async function installed(...finders: (() => Promise<Toolchain>)[]): Promise<Toolchain[]> {
  const found = await Promise.allSettled(finders.map((find) => find()));
  return found.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
}
