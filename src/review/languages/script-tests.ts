/** Recognises the tests in JavaScript and TypeScript, with or without a framework. */

import { isTestFile } from "../test-files.ts";
import { withInsertions } from "./language.ts";
import { childrenOf, FUNCTION, type Node } from "./script-tree.ts";

/** In a file that also holds the implementation, only a function's name tells a test from a precondition. */
const ASSERTING = /^_*(test|check|verify|assert|expect|run_?(all_?)?test|self_?test|main$)/i;
const THROWING = /^_*(test|assert|expect)/i;
const ASSERT_IMPORT =
  /(?:import|const|let|var)\b([^;="']{1,300})(?:from|= *require\() *["'](?:node:)?assert(?:\/strict)?["']/g;
const ENDS_RUN = /^(throw\b|process\.exit\((?!0?\))|process\.exitCode\b)/;

export interface ScriptTests {
  kind: "node:test" | "script" | undefined;
  /** The named functions that are tests, and no part of the implementation. */
  functions: Set<Node>;
  /** For a script: its text, on the same lines, with checks that report to the runner. */
  watched?: string;
}

/** The statements that can be the last to run. */
function tailOf(node: Node | undefined): Node[] {
  if (node?.type === "IfStatement") return [...tailOf(node.consequent), ...tailOf(node.alternate)];
  if (node?.type === "Program" || node?.type === "BlockStatement") return tailOf([node.body ?? []].flat().at(-1));
  return node ? [node] : [];
}

export function scriptTests(file: string, text: string, program: Node): ScriptTests {
  const textOf = ({ start, end }: Node): string => text.slice(start, Math.min(end, start + 100));
  const asserters = new Set(
    [...text.matchAll(ASSERT_IMPORT)].flatMap(([, names = ""]) => names.match(/[\w$]+/g) ?? []),
  );
  const isNamed = isTestFile(file);
  const functions = new Set<Node>();
  const insertions: [number, string][] = [];

  function isAssertion({ type, callee }: Node): boolean {
    const name = type === "CallExpression" && callee ? textOf(callee) : "";
    return name === "console.assert" || (/^[\w$.]+$/.test(name) && asserters.has(name.replace(/\..*/, "")));
  }

  function isGuard({ type, consequent, alternate }: Node): boolean {
    const steps = type === "IfStatement" ? [...tailOf(consequent), ...tailOf(alternate)] : [];
    return steps.some((step) => ENDS_RUN.test(textOf(step)));
  }

  /** `owner` is the outermost named function around the node. */
  function visit(node: Node, parent: Node | undefined, owner: { name: string; node: Node } | undefined): void {
    const name = FUNCTION.test(node.type) ? (node.id ?? node.key ?? parent?.id ?? parent?.key)?.name : undefined;
    const asserts = isAssertion(node) && (isNamed || !owner || ASSERTING.test(owner.name));
    const guards = isGuard(node) && (isNamed || THROWING.test(owner?.name ?? ""));
    if (asserts && node.callee) insertions.push([node.callee.start, "reviewCheck$("], [node.callee.end, ")"]);
    if (guards && node.test) insertions.push([node.test.start, "reviewCheck$(), "]);
    if ((asserts || guards) && owner && ASSERTING.test(owner.name)) functions.add(owner.node);
    for (const child of childrenOf(node)) visit(child, node, owner ?? (name ? { name, node } : undefined));
  }

  visit(program, undefined, undefined);
  const isFramework = /["']node:test["']/.test(text);
  const registers = /\b(test|it|describe|suite)\(/.test(text);
  if (insertions.length === 0 || (isFramework && registers))
    return { kind: isFramework ? "node:test" : undefined, functions };
  for (const { expression } of tailOf(program)) {
    const exit = expression?.callee;
    if (exit && textOf(exit) === "process.exit") insertions.push([exit.start, "reviewEnd$("], [exit.end, ")"]);
  }
  return { kind: "script", functions, watched: withInsertions(text, insertions) };
}
