/** A team's own modules, which may be TypeScript and need no build. */

import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { messageOf } from "../errors.ts";
import { findPackage, packagePath } from "./installation.ts";
import { borrowLangGraph, LANGGRAPH, missingLangGraph } from "./langgraph-packages.ts";

/** The file that a team file means: one beside it, or else the entry point of a package that is installed there. */
export async function findModule(dir: string, named: string): Promise<string | undefined> {
  const path = resolve(dir, named);
  if (existsSync(path)) return path;
  if (/^[./]/.test(named)) return undefined;
  const { createJiti } = await import("jiti");
  const url = createJiti(join(dir, "team.yaml")).esmResolve(named, { try: true });
  return url?.startsWith("file:") ? fileURLToPath(url) : undefined;
}

export async function importModule(path: string): Promise<Record<string, unknown>> {
  if (findPackage(LANGGRAPH, dirname(path)) && !findPackage(LANGGRAPH)) borrowLangGraph(path);
  try {
    return await (/\.[cm]?tsx?$/.test(path) ? importWithLoans(path) : importJavaScript(path));
  } catch (error) {
    throw missingLangGraph(basename(path), error) ?? error;
  }
}

/** An import that finds nothing fails before any of the module has run, so a second try repeats nothing. */
async function importJavaScript(path: string): Promise<Record<string, unknown>> {
  try {
    return await import(pathToFileURL(path).href);
  } catch (error) {
    if (!/^Cannot find (module|package) '(a2a-team|zod)['/]/.test(messageOf(error))) throw error;
    return importWithLoans(path);
  }
}

async function importWithLoans(path: string): Promise<Record<string, unknown>> {
  const { createJiti } = await import("jiti");
  // The aliases let a team's module import this package wherever the command is installed.
  const alias = { "a2a-team/langgraph": packagePath("dist/langgraph.js"), "a2a-team": packagePath("dist/index.js") };
  const ours = createJiti(packagePath("package.json"));
  // A folder that lacks what the templates import gets the copies that are installed beside this package.
  const lent = [LANGGRAPH, "zod"].flatMap((name) => {
    const url = !findPackage(name, dirname(path)) && ours.esmResolve(name, { try: true });
    return url ? [[name, fileURLToPath(url)]] : [];
  });
  return createJiti(path, { alias: { ...alias, ...Object.fromEntries(lent) } }).import(path);
}
