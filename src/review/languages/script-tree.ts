import { parse } from "@babel/parser";

/** The part of Babel's tree that is used here. */
export interface Node {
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
  test?: Node;
  consequent?: Node;
  alternate?: Node;
  expression?: Node;
}

export const FUNCTION: RegExp =
  /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/;

export function treeOf(text: string, typescript: boolean): Node {
  const plugins = typescript ? (["typescript", "decorators"] as const) : [];
  const options = { sourceType: "unambiguous", allowReturnOutsideFunction: true } as const;
  return parse(text, { ...options, plugins: [...plugins] }).program as unknown as Node;
}

export function childrenOf(node: Node | undefined): Node[] {
  const values: unknown[] = Object.values(node ?? {}).flat();
  return values.filter((value): value is Node => value instanceof Object && "type" in value);
}
