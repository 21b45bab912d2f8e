/** The packages that a template's code imports. */

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { findPackage, packagePath } from "../../core/modules/installation.ts";
import { LANGGRAPH, LANGGRAPH_PACKAGES } from "../../core/modules/langgraph-packages.ts";

/** Makes what it can importable from `dir`, and gives the lines that say so, or say what to install. */
export function providePackages(template: string, dir: string): string[] {
  const code = readdirSync(template)
    .filter((name) => /\.(ts|mjs)$/.test(name))
    .map((name) => readFileSync(join(template, name), "utf8"));
  const imports = (name: string): boolean => code.some((text) => text.includes(`from "${name}"`));
  return [
    // A team's modules are lent what they need when the team runs. A test, which Node itself runs, is not.
    ...(imports("a2a-team/testing") ? linkThisPackage(dir) : []),
    ...(imports(LANGGRAPH) && !findPackage(LANGGRAPH, dir) ? [`First run: npm install ${LANGGRAPH_PACKAGES}`] : []),
  ];
}

/** As `npm link` does, for a command that is installed globally or run by npx. `npm install` replaces the link. */
function linkThisPackage(dir: string): string[] {
  if (findPackage("a2a-team", dir)) return [];
  const link = join(dir, "node_modules/a2a-team");
  mkdirSync(dirname(link), { recursive: true });
  // What stands there, if anything, is an earlier link whose target is gone.
  rmSync(link, { force: true });
  symlinkSync(packagePath(), link, "junction");
  // zod is copied, since `npm install` crashes on a link that leads into another link's target.
  const zod = findPackage("zod");
  if (zod && !findPackage("zod", dir))
    cpSync(zod, join(dir, "node_modules/zod"), { recursive: true, dereference: true });
  return [`Linked ${link} to this command's package, for the test and your editor. To keep it, install a2a-team here.`];
}
