import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { hasCode, TeamError } from "../errors.ts";

const require: NodeJS.Require = createRequire(import.meta.url);

/** A path inside this package, wherever it is installed. */
export function packagePath(...segments: string[]): string {
  return join(dirname(require.resolve("a2a-team/package.json")), ...segments);
}

export function packageVersion(): string {
  return (require("a2a-team/package.json") as { version: string }).version;
}

/** The folder of the package that an import of `name` finds from `dir`. */
export function findPackage(name: string, dir: string = packagePath()): string | undefined {
  const found = resolve(dir, "node_modules", name);
  if (existsSync(found)) return found;
  const parent = resolve(dir, "..");
  return parent === resolve(dir) ? undefined : findPackage(name, parent);
}

/** Loads code that needs optional packages, and names them when they are missing. */
export async function loadOptional<T>(feature: string, packages: string, load: () => Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (error) {
    if (!hasCode(error, "ERR_MODULE_NOT_FOUND", "MODULE_NOT_FOUND")) throw error;
    throw new TeamError("package_missing", `${feature} needs a package that is not installed.`, {
      hint: `Run: npm install ${packages}`,
      cause: error,
    });
  }
}
