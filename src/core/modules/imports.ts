/** Which files a team's module is made of. */

import { readFileSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "@babel/parser";
import { createJiti } from "jiti";
import { isObject } from "../json.ts";
import { findPackage } from "./installation.ts";

const SCRIPT = /\.[cm]?[jt]sx?$/;

/** `--watch` asks twice a second, so a file is parsed again only once it has changed. */
const parsed = new Map<string, { text: string; specifiers: string[] }>();

/** What an import, a re-export, an `import()` or a `require()` names. Types leave no trace in the program. */
function specifierOf(node: Record<string, unknown>): unknown {
  if (node.importKind === "type" || node.exportKind === "type") return undefined;
  const isRequire = node.type === "CallExpression" && isObject(node.callee) && node.callee.name === "require";
  const named = isRequire
    ? (node.arguments as unknown[])[0]
    : node.type === "TSExternalModuleReference"
      ? node.expression
      : node.source;
  return isObject(named) && named.type === "StringLiteral" ? named.value : undefined;
}

export function specifiersIn(file: string, text: string): string[] {
  const plugins = [
    ...(/tsx?$/.test(file) ? ["typescript" as const] : []),
    ...(/ts$/.test(file) ? [] : ["jsx" as const]),
  ];
  const options = {
    sourceType: "unambiguous",
    errorRecovery: true,
    createImportExpressions: true,
    attachComment: false,
  } as const;
  const nodes: unknown[] = [];
  try {
    nodes.push(parse(text, { ...options, plugins: [...plugins, "decorators", "deprecatedImportAssert"] }).program);
  } catch {
    // Whoever loads the module reports its mistake.
  }
  const found = new Set<string>();
  for (const node of nodes) {
    if (!isObject(node)) continue;
    const specifier = specifierOf(node);
    if (typeof specifier === "string") found.add(specifier);
    for (const child of Object.values(node).flat()) if (isObject(child) && "type" in child) nodes.push(child);
  }
  return [...found];
}

function specifiersOf(file: string): string[] {
  if (!SCRIPT.test(file) || !statSync(file, { throwIfNoEntry: false })?.isFile()) return [];
  const text = readFileSync(file, "utf8");
  if (parsed.get(file)?.text !== text) parsed.set(file, { text, specifiers: specifiersIn(file, text) });
  return parsed.get(file)?.specifiers ?? [];
}

/** The module and the files that it imports at any depth, as its loader finds them. An installed package is not entered. */
export function importedBy(module: string): { files: Set<string>; manifests: Set<string> } {
  const files = new Set([module]);
  const manifests = new Set<string>();
  for (const file of files) {
    const specifiers = specifiersOf(file).filter((named) => !isBuiltin(named) && !/^a2a-team(\/|$)/.test(named));
    const loader = specifiers.length > 0 ? createJiti(file) : undefined;
    for (const specifier of specifiers) {
      const url = loader?.esmResolve(specifier, { try: true });
      const path = url?.startsWith("file:") ? fileURLToPath(url) : undefined;
      const [name = ""] = /^(@[^/]+\/)?[^./][^/]*/.exec(specifier) ?? [];
      const installed = name && path?.includes(`${sep}node_modules${sep}`) && findPackage(name, dirname(file));
      if (installed) manifests.add(join(installed, "package.json"));
      else if (path) files.add(path);
    }
  }
  return { files, manifests };
}
