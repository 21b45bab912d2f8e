/** Asks for a known phrase of each sample document. */

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { sourceLabel } from "../../src/core/agent/content.ts";
import { withDocsTeam } from "./docs-team.ts";

interface Expected {
  file: string;
  phrase: string;
  page: number | null;
}

export async function documents(data: string): Promise<void> {
  const expected: Expected[] = JSON.parse(readFileSync(join(data, "documents.expected.json"), "utf8"));
  await withDocsTeam({ folder: resolve(data, "documents") }, async ({ start }) => {
    const team = await start();
    for (const { file, phrase, page } of expected) {
      const { text, sources, warnings } = await team.ask(phrase);
      const found = sources.find((source) => source.file === file && (source.page ?? null) === page);
      const named = warnings.find((warning) => warning.startsWith(file));
      if (found && text.includes(phrase)) console.log(`  found   ${sourceLabel(found)}`);
      else if (named) console.log(`  named   ${named}`);
      else {
        console.log(`  MISSED  ${file}: the answer came from ${sources.map(sourceLabel).join("; ") || "nowhere"}`);
        process.exitCode = 1;
      }
    }
  });
}
