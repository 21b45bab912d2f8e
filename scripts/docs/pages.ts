/** The reference pages. Each is written by hand around one generated part. */

import { readFileSync } from "node:fs";
import { ERROR_CODES } from "../../src/core/error-codes.ts";
import { commands } from "./commands.ts";
import { code, table } from "./markdown.ts";
import { teamKeys } from "./team-keys.ts";

function errorCodes(): string {
  const rows = Object.entries(ERROR_CODES).map(([name, meaning]) => [code(name), meaning]);
  return table(["code", "meaning"], rows);
}

export const REFERENCES: Record<string, () => string> = {
  "docs/team-file.md": teamKeys,
  "docs/commands.md": commands,
  "docs/errors.md": errorCodes,
};

const GENERATED = /(?<=^<!-- Generated .*-->\n)[\s\S]*(?=^<!-- End of the generated part)/m;

/** The page as today's definitions make it. */
export function freshPage(path: string, generate: () => string): string {
  const page = readFileSync(path, "utf8");
  if (!GENERATED.test(page)) throw new Error(`${path} has lost the comments around its generated part.`);
  return page.replace(GENERATED, () => `\n${generate()}\n\n`);
}
