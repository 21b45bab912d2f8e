/** The packages that a template's code imports. */

import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { findPackage, packagePath } from "../core/modules/installation.ts";
import { LANGGRAPH, LANGGRAPH_PACKAGES } from "../core/modules/langgraph-packages.ts";

/** Makes what it can importable from `dir`, and gives the lines that say so, or say what to install. */
export function providePackages(template: string, dir: string): string[] {
  const code = readdirSync(template)
    .filter((name) => /\.(ts|mjs)$/.test(name))
    .map((name) => readFileSync(join(template, name), "utf8"));
  const imports = (name: string): boolean => code.some((text) => text.includes(`from "${name}"`));
  return [
    // A team's modules are lent these when the team runs. A test, which Node itself runs, is not.
    ...(imports("a2a-team/testing")
      ? [...link("a2a-team", packagePath(), dir), ...link("zod", findPackage("zod"), dir)]
      : []),
    ...(imports(LANGGRAPH) && !findPackage(LANGGRAPH, dir) ? [`First run: npm install ${LANGGRAPH_PACKAGES}`] : []),
  ];
}

/** As `npm link` does, for a command that is installed globally or run by npx. `npm install` replaces the link. */
function link(name: string, target: string | undefined, dir: string): string[] {
  if (!target || findPackage(name, dir)) return [];
  const path = join(dir, "node_modules", name);
  mkdirSync(join(dir, "node_modules"), { recursive: true });
  // What stands there, if anything, is an earlier link whose target is gone.
  rmSync(path, { force: true });
  symlinkSync(target, path, "junction");
  return [`Linked ${path} to ${target}, so that tests and editors find it.`];
}
