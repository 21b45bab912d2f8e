/** Reads JavaScript and TypeScript without running them. */

import { parse } from "@babel/parser";
import { messageOf } from "../../core/errors.ts";
import type { Finding } from "../report.ts";
import { type Outline, withInsertions } from "./language.ts";

/** The part of Babel's tree that is used here. */
interface Node {
  type: string;
  start: number;
  end: number;
  loc: { start: { line: number } };
  leadingComments?: { type: string; value: string }[];
  name?: string;
  kind?: string;
  accessibility?: string;
  id?: Node;
  key?: Node;
  init?: Node;
  callee?: Node;
  object?: Node;
  declaration?: Node;
  declarations?: Node[];
  body?: Node;
}

const FUNCTION = /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/;
const TEST_CALL = /^(test|it|describe|suite|before|after|beforeEach|afterEach)$/;
/** Bodies stay whole while their own module loads, so that the tests fail and not the import. */
const LOADED = "reviewLoaded$";

function treeOf(text: string, typescript: boolean): Node {
  const plugins = typescript ? (["typescript", "decorators"] as const) : [];
  const options = { sourceType: "unambiguous", allowReturnOutsideFunction: true } as const;
  return parse(text, { ...options, plugins: [...plugins] }).program as unknown as Node;
}

export function scriptSyntax(file: string, text: string): Finding[] {
  try {
    treeOf(text, false);
    return [];
  } catch (error) {
    const line = (error as { loc?: { line: number } }).loc?.line ?? 1;
    return [{ file, line, message: `SyntaxError: ${messageOf(error).replace(/ \(\d+:\d+\)$/, "")}` }];
  }
}

function childrenOf(node: Node | undefined): Node[] {
  const values: unknown[] = Object.values(node ?? {}).flat();
  return values.filter((value): value is Node => value instanceof Object && "type" in value);
}

function* guards(node: Node): Generator<[number, string]> {
  const { type, callee, body, kind } = node;
  if (TEST_CALL.test(callee?.name ?? callee?.object?.name ?? "") || kind === "constructor") return;
  if (FUNCTION.test(type) && body?.type === "BlockStatement") yield [body.start + 1, `if (${LOADED}) return;`];
  else if (FUNCTION.test(type) && body) yield [body.start, `${LOADED} ? undefined : `];
  for (const child of childrenOf(node)) yield* guards(child);
}

function isDocumented({ leadingComments = [] }: Node): boolean {
  return leadingComments.some(({ type, value }) => type === "CommentBlock" && /^\*[\s*]*[^\s*]/.test(value));
}

function undocumented(program: Node): Outline["undocumented"] {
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
  const bare = [...declared.values()].filter(({ node }) => !isDocumented(node));
  return bare.map(({ name, node }) => ({ name, line: node.loc.start.line }));
}

/** Nothing for a file that does not parse, which `syntax` reports. */
export function scriptOutline(file: string, text: string): Outline[] {
  try {
    const program = treeOf(text, /ts$/.test(file));
    const insertions = [...guards(program)];
    const gutted = insertions.length > 0 ? `${withInsertions(text, insertions)}\n;var ${LOADED} = true;\n` : undefined;
    return [{ file, undocumented: undocumented(program), gutted }];
  } catch {
    return [];
  }
}
