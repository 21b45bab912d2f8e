import { splitCitations } from "../../src/core/text/citations.ts";
import { unmasked } from "../../src/core/text/quotations.ts";

interface Node {
  type: string;
  value?: string;
  url?: string;
  alt?: string;
  children?: Node[];
  data?: object;
}

function cited(text: string, sourceCount: number): Node[] {
  return splitCitations(text).flatMap(({ text: value, numbers = [] }): Node[] => {
    if (numbers.length === 0 || numbers.some((number) => number < 1 || number > sourceCount)) {
      return [{ type: "text", value }];
    }
    return numbers.map((number) => ({
      type: "citation",
      data: { hName: "cite" },
      children: [{ type: "text", value: String(number) }],
    }));
  });
}

/** A remark plugin that turns `[1]` and `[1, 2]` into `cite` elements, where the answer has such sources. */
export function citations(sourceCount: number): (tree: Node) => void {
  return function visit(node: Node): void {
    if (node.type === "link" || !node.children) return;
    node.children.forEach(visit);
    node.children = node.children.flatMap((child) =>
      child.type === "text" ? cited(child.value ?? "", sourceCount) : child,
    );
  };
}

/** A remark plugin that gives quotations their signs back, once nothing is left to read a meaning into them. */
export function unmasking(): (tree: Node) => void {
  return function visit(node: Node): void {
    for (const field of ["value", "url", "alt"] as const) node[field] &&= unmasked(node[field]);
    node.children?.forEach(visit);
  };
}
