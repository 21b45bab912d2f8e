import { readFileSync } from "node:fs";
import { parse } from "dotenv";
import { hasCode, messageOf, TeamError } from "../core/errors.ts";
import { utf8Text } from "../core/text/encoding.ts";

const ASSIGNMENT = /^\s*(?:export\s+)?([\w.-]+)(?:\s*=|:\s)/;
/** A value in quotes, which may run over several lines, and the rest of its last line. */
const QUOTED = /^\s*(["'`])((?:\\\1|(?!\1)[\s\S])*)\1[^\S\n]*(?:#.*)?(?=\n|$)/;
const WINDOWS_PATH = /^(?:[a-z]:|\.\.?|%\w+%|\\)\\/i;
/** A drive inside a value, or a backslash that starts neither a line break nor a quote. */
const PATH_LIKE = /(?<![\w\\])[A-Za-z]:\\|\\(?!n|r\\n|")/;

function invalid(message: string, hint: string): TeamError {
  return new TeamError("team_file_invalid", message, { hint });
}

function readText(path: string): string {
  try {
    return utf8Text(readFileSync(path));
  } catch (error) {
    // A folder of this name is a Python environment.
    if (hasCode(error, "ENOENT", "EISDIR")) return "";
    throw invalid(
      `${path} cannot be read: ${messageOf(error)}.`,
      "It must be readable, and saved as UTF-8. In PowerShell, use `Set-Content -Encoding utf8` in place of `>`.",
    );
  }
}

/** In double quotes `\n` is a line break, as keys are often written, but in a path it is not. Undefined if it may be either. */
function unquoted(quote: string, written: string): string | undefined {
  if (quote !== '"' || !/\\[nr]/.test(written) || WINDOWS_PATH.test(written)) return written;
  return PATH_LIKE.test(written) ? undefined : parse(`value="${written}"`).value;
}

/** The variables of a `.env` file. A line that cannot be read is named but never quoted, since it may hold a secret. */
export function readEnvFile(path: string): Record<string, string> {
  const lines = readText(path).split(/\r\n?|\n/);
  const variables = new Map<string, string>();
  const problems: string[] = [];
  for (let index = 0; index < lines.length; index += 1) {
    const line = lines[index] ?? "";
    const [start, name] = ASSIGNMENT.exec(line) ?? [];
    const value = line.slice(start?.length);
    const refuse = (cause: string): number => problems.push(`${path}:${index + 1}: ${cause}.`);
    if (name === undefined) {
      if (!/^\s*(#|$)/.test(line)) refuse("Expected NAME=value");
    } else if (/^\s*[“”‘’]/.test(value)) {
      refuse(`The value of ${name} is in curly quotes; type straight ones`);
    } else if (/^\s*["'`]/.test(value)) {
      const [quoted, quote = "", written = ""] = QUOTED.exec([value, ...lines.slice(index + 1)].join("\n")) ?? [];
      if (quoted === undefined) refuse(`The quotes around the value of ${name} are not closed at its end`);
      else {
        const text = unquoted(quote, written);
        if (text !== undefined) variables.set(name, text);
        else
          refuse(
            `In ${name}, \\n or \\r may be a line break or part of a path; use single quotes, and real line breaks`,
          );
        index += quoted.split("\n").length - 1;
      }
    } else {
      // As in a shell, a comment starts only after a space. dotenv would cut a token at its first #.
      variables.set(name, value.replace(/\s#.*/, "").trim());
    }
  }
  if (problems.length > 0) throw invalid(problems.join("\n"), "Correct each line, or start it with # to leave it out.");
  return Object.fromEntries(variables);
}
