/** Reads JavaScript and TypeScript without running them. */

import { messageOf } from "../../core/errors.ts";
import type { Finding } from "../report.ts";
import { type Outline, withInsertions } from "./language.ts";
import { type ScriptTests, scriptTests } from "./script-tests.ts";
import { childrenOf, FUNCTION, type Node, treeOf } from "./script-tree.ts";

const TEST_CALL = /^(test|it|describe|suite|before|after|beforeEach|afterEach)$/;
/** Bodies stay whole while their own module loads, so that the tests fail and not the import. */
const LOADED = "reviewLoaded$";

export function scriptSyntax(file: string, text: string): Finding[] {
  try {
    treeOf(text, false);
    return [];
  } catch (error) {
    const line = (error as { loc?: { line: number } }).loc?.line ?? 1;
    return [{ file, line, message: `SyntaxError: ${messageOf(error).replace(/ \(\d+:\d+\)$/, "")}` }];
  }
}

function* guards(node: Node, tests: ScriptTests): Generator<[number, string]> {
  const { type, callee, body, kind } = node;
  const when = tests.kind === "script" ? "true" : LOADED;
  if (TEST_CALL.test(callee?.name ?? callee?.object?.name ?? "") || kind === "constructor" || tests.functions.has(node))
    return;
  if (FUNCTION.test(type) && body?.type === "BlockStatement") yield [body.start + 1, `if (${when}) return;`];
  else if (FUNCTION.test(type) && body) yield [body.start, `${when} ? undefined : `];
  for (const child of childrenOf(node)) yield* guards(child, tests);
}

function isDocumented({ leadingComments = [] }: Node): boolean {
  return leadingComments.some(({ type, value }) => type === "CommentBlock" && /^\*[\s*]*[^\s*]/.test(value));
}

function undocumented(program: Node, { functions }: ScriptTests): Outline["undocumented"] {
  const declared = new Map<string, { name: string; node: Node }>();
  // Of a function's overloads, the first carries the comment.
  const add = (scope: string, name: string | undefined, node: Node): void => {
    if (name && !name.startsWith("_") && !declared.has(scope + name)) declared.set(scope + name, { name, node });
  };
  for (const statement of childrenOf(program)) {
    const { type, id, declarations = [], body } = statement.declaration ?? statement;
    if (/^(FunctionDeclaration|TSDeclareFunction|ClassDeclaration)$/.test(type))
      add("", id?.name ?? "default", statement);
    for (const { id, init } of declarations) if (FUNCTION.test(init?.type ?? "")) add("", id?.name, statement);
    for (const member of type === "ClassDeclaration" ? childrenOf(body) : []) {
      const isPublic = member.kind === "method" && member.accessibility !== "private";
      if (isPublic) add(`${id?.name}.`, member.key?.name, member);
    }
  }
  const isTest = ({ start, end }: Node): boolean =>
    [...functions].some((test) => test.start >= start && test.end <= end);
  const bare = [...declared.values()].filter(({ node }) => !isDocumented(node) && !isTest(node));
  return bare.map(({ name, node }) => ({ name, line: node.loc.start.line }));
}

/** Empty for a file that does not parse, which `syntax` reports. */
export function scriptOutline(file: string, text: string): (Outline & { tests?: ScriptTests })[] {
  try {
    const program = treeOf(text, /ts$/.test(file));
    const tests = scriptTests(file, text, program);
    const insertions = [...guards(program, tests)];
    const gutted = insertions.length > 0 ? `${withInsertions(text, insertions)}\n;var ${LOADED} = true;\n` : undefined;
    return [{ file, undocumented: undocumented(program, tests), gutted, tests }];
  } catch {
    return [{ file, undocumented: [] }];
  }
}
