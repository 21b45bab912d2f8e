import { readFileSync } from "node:fs";
import { type Document, LineCounter, parseDocument, visit } from "yaml";
import { hasCode, messageOf, type TeamError } from "../core/errors.ts";
import type { Path, Problem } from "../core/schema/problem.ts";
import { utf8Text } from "../core/text/encoding.ts";
import { locate, offsetOf, placeOf, teamFileError } from "./problems.ts";
import { MAX_TEAM_FILE_BYTES } from "./team-outlines.ts";

export interface YamlFile {
  document: Document;
  written: unknown;
  /** An error that gives each problem's line and column. */
  errorFor(problems: readonly Problem[]): TeamError;
  /** Such as `team.yaml:7:5`. */
  placeOf(path: Path): string;
}

/** The text of a team file or a policy. `refusal` makes the error for one that cannot be read. */
export function readYamlText(path: string, refusal: (isMissing: boolean, cause: string) => TeamError): string {
  try {
    const bytes = readFileSync(path);
    if (bytes.length > MAX_TEAM_FILE_BYTES) throw new Error("it is larger than 2 MB");
    return utf8Text(bytes);
  } catch (error) {
    throw refusal(hasCode(error, "ENOENT"), messageOf(error));
  }
}

/** `kind` is what a hint calls the file. */
export function parseYaml(file: string, source: string, kind = "team file"): YamlFile {
  const lines = new LineCounter();
  const text = source.replace(/\r\n?/g, "\n");
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true });
  const anchors = new Set<string | undefined>();
  visit(document, {
    Value: (_key, node) => void anchors.add(node.anchor),
    Alias(_key, alias) {
      if (anchors.has(alias.source)) return;
      const { line, col } = lines.linePos(alias.range?.[0] ?? 0);
      const cause = `There is no anchor &${alias.source}. Put a text that starts with * in quotes.`;
      throw teamFileError([`${file}:${line}:${col}: ${cause}`], kind);
    },
  });
  const [syntax] = document.errors;
  if (syntax) {
    const { line, col } = lines.linePos(syntax.pos[0]);
    const advice = syntax.code === "UNEXPECTED_TOKEN" ? ` Inside { } or [ ], put "\${NAME}" in quotes.` : "";
    const unseen = /[\u00a0\u3000]/.test(text.split("\n")[line - 1] ?? "");
    const cause = unseen ? "The line has a no-break or wide space; type an ordinary one" : syntax.message;
    throw teamFileError([`${file}:${line}:${col}: ${cause}.${advice}`], kind);
  }
  const errorFor = (problems: readonly Problem[]): TeamError =>
    teamFileError(locate(file, document, lines, problems), kind);
  try {
    const written: unknown = document.toJS();
    return { document, written, errorFor, placeOf: (path) => placeOf(file, lines, offsetOf(document, { path })) };
  } catch (error) {
    throw errorFor([{ path: [], message: messageOf(error) }]);
  }
}
