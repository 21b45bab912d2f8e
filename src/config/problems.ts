import { type Document, isMap, isNode, isScalar, isSeq, type LineCounter } from "yaml";
import type * as z from "zod";
import { TeamError } from "../core/errors.ts";
import { type Path, type Problem, suggest } from "../core/schema/problem.ts";

const KINDS: Record<string, string> = { array: "a list", object: "a mapping", record: "a mapping", string: "text" };

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys") {
    const valid = Object.keys((issue.inst as z.ZodObject).shape);
    return issue.keys.map((key) => `Unknown key "${key}". ${suggest(key, valid)}`).join("\n");
  }
  if (issue.code === "invalid_value") {
    return `"${String(issue.input)}" is not valid here. ${suggest(String(issue.input), issue.values.map(String))}`;
  }
  if (issue.code !== "invalid_type") return undefined;
  const kind = KINDS[issue.expected] ?? (issue.expected === "boolean" ? "true or false" : "a number");
  return issue.input === undefined ? `This is required, and must be ${kind}` : `Expected ${kind}`;
}

function flatten(issue: z.core.$ZodIssue, base: Path): Problem[] {
  const path = [...base, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    const messages = issue.message.split("\n");
    return issue.keys.map((key, index) => ({ path: [...path, key], message: messages[index] ?? "", onKey: true }));
  }
  if (issue.code === "invalid_key") return issue.issues.map(({ message }) => ({ path, message, onKey: true }));
  if (issue.code !== "invalid_union") return [{ path, message: issue.message }];
  // Of a union's forms, the one that has the value's own type is what the writer meant.
  const forms = issue.errors.map((issues) => issues.flatMap((inner) => flatten(inner, path)));
  const isOtherType = (problem: Problem): boolean =>
    problem.path.length === path.length &&
    /^Expected (a list|a mapping|text|a number|true or false)$/.test(problem.message);
  const meant = forms.find((problems) => !problems.some(isOtherType));
  if (meant && issue.message === "Invalid input") return meant;
  const expected = new Set(forms.flat().map(({ message }) => message.replace("Expected ", "")));
  return [
    { path, message: issue.message === "Invalid input" ? `Expected ${[...expected].join(", or ")}` : issue.message },
  ];
}

/** Parses a value, and adds what is wrong with it to `problems`. */
export function parseInto<T>(problems: Problem[], schema: z.ZodType<T>, value: unknown, path: Path): T | undefined {
  const parsed = schema.safeParse(value, { error: wording });
  if (!parsed.success) problems.push(...parsed.error.issues.flatMap((issue) => flatten(issue, path)));
  return parsed.data;
}

/** Where the path stands in the source, or where the nearest part of it that exists does. */
export function offsetOf(document: Document, { path, onKey }: Omit<Problem, "message">): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const [index, step] of path.entries()) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const onValue = index === path.length - 1 && !onKey && isScalar(node);
    const target = pair && !onValue ? pair.key : node;
    if (!isNode(target)) break;
    offset = target.range?.[0] ?? offset;
  }
  return offset;
}

export function teamFileError(lines: readonly string[], kind = "team file"): TeamError {
  return new TeamError("team_file_invalid", lines.join("\n"), {
    hint: `Correct the ${kind}, then run \`a2a-team check\`.`,
  });
}

export function placeOf(file: string, lines: LineCounter, offset: number): string {
  const { line, col } = lines.linePos(offset);
  return `${file}:${line}:${col}`;
}

export function locate(file: string, document: Document, lines: LineCounter, problems: readonly Problem[]): string[] {
  const placed = problems.map((problem) => ({ ...problem, offset: offsetOf(document, problem) }));
  return placed
    .sort((a, b) => a.offset - b.offset)
    .map(({ path, message, offset }) => {
      const where = path.length > 0 ? `${path.join(".")}: ` : "";
      return `${placeOf(file, lines, offset)}: ${where}${message}${/[.?]$/.test(message) ? "" : "."}`;
    });
}
