/** TypeScript's compiler, which checks the types of TypeScript and finds plain faults in JavaScript too. */

import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { SandboxFile, Toolchain } from "../../core/agent/sandbox.ts";
import { TeamError } from "../../core/errors.ts";
import { packagePath } from "../../core/modules/installation.ts";
import type { Finding } from "../report.ts";
import { compileOn, TOOL_FOLDER, toolFailed, type Workbench } from "./language.ts";

/** Unused names, unreachable code, and a case that falls through. */
const LINT = new Set([6133, 6192, 6196, 6198, 6199, 7027, 7028, 7029]);
/** What is a fault in JavaScript whatever its types: unknown names, assigned constants, repeated keys, early use. */
const UNTYPED = new Set([2304, 2552, 2582, 2588, 1117, 2448, 2451]);

const OPTIONS = {
  target: "es2023",
  lib: ["es2023", "dom"],
  types: ["node"],
  module: "preserve",
  moduleDetection: "force",
  noEmit: true,
  strict: true,
  allowJs: true,
  checkJs: true,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  noUnusedLocals: true,
  allowUnreachableCode: false,
  noFallthroughCasesInSwitch: true,
  skipLibCheck: true,
};

export interface Diagnostics {
  errors: Finding[];
  lint: Finding[];
}

function compiler(types: string): Toolchain {
  const platform = `@typescript/typescript-${process.platform}-${process.arch}`;
  try {
    const typescript = createRequire(import.meta.url).resolve("typescript/package.json");
    const lib = join(dirname(createRequire(typescript).resolve(`${platform}/package.json`)), "lib");
    return { executable: join(lib, "tsc"), version: "", read: [lib, types], env: {} };
  } catch (cause) {
    const hint = "Install a2a-team again, with its optional dependencies.";
    throw new TeamError("tool_missing", `TypeScript's compiler (${platform}) is not installed.`, { hint, cause });
  }
}

export async function diagnose(bench: Workbench, sources: readonly SandboxFile[]): Promise<Diagnostics> {
  const types = realpathSync(packagePath("dist/review/types"));
  const paths = { "undici-types": [join(types, "undici-types")] };
  const compilerOptions = { ...OPTIONS, typeRoots: [types], paths };
  const project = { compilerOptions, files: sources.map(({ name }) => `../${name}`) };
  const config = { name: `${TOOL_FOLDER}/tsconfig.json`, bytes: Buffer.from(JSON.stringify(project)) };
  const tsc = compiler(types);
  const command = [tsc.executable, "--project", config.name, "--pretty", "false"];
  const result = await compileOn(bench, "tsc", { command, files: [config], toolchains: [tsc] });
  const reported = [...result.output.matchAll(/^(.+?)\((\d+),\d+\): error (TS(\d+): .*(?:\n .*)*)/gm)];
  const own = reported.filter(([, file]) => sources.some(({ name }) => name === file));
  if (result.exitCode !== 0 && own.length === 0) throw toolFailed("tsc", result);
  const found: Diagnostics = { errors: [], lint: [] };
  for (const [, file = "", line, message = "", code] of own) {
    const finding = { file, line: Number(line), message };
    if (LINT.has(Number(code))) found.lint.push(finding);
    else if (file.endsWith("ts")) found.errors.push(finding);
    else if (UNTYPED.has(Number(code))) found.lint.push(finding);
  }
  return found;
}
