/** What `read`, `edit` and `write` do. Each answers in words for the model, a mistake of its own included. */

import { isAbsolute, join } from "node:path";
import { isBinary } from "../../core/text/encoding.ts";
import type { Access } from "./workspace.ts";

const PAGE_CHARS = 24_000;
const LINE_CHARS = 2000;
const LISTED_MATCHES = 10;

function located({ prefix }: Access, path: string): string {
  return isAbsolute(path) ? path : join(prefix, path);
}

export async function readPage(
  access: Access,
  { path, line = 1 }: { path: string; line?: number | undefined },
): Promise<string> {
  const bytes = await access.copy.read(located(access, path));
  if (!bytes) return `Error: there is no file ${path}.`;
  if (bytes.length === 0) return "[The file is empty.]";
  if (isBinary(bytes)) return `[A binary file of ${bytes.length} bytes.]`;
  const lines = bytes.toString().split(/(?<=\n)/);
  if (line > lines.length) return `Error: ${path} has ${lines.length} lines.`;
  let page = "";
  let next = line;
  for (; next <= lines.length && page.length < PAGE_CHARS; next += 1) {
    const text = lines[next - 1] ?? "";
    page += text.length > LINE_CHARS ? `${text.slice(0, LINE_CHARS)}[The rest of this line is left out.]\n` : text;
  }
  if (next > lines.length) return page;
  return `${page}[Lines ${line} to ${next - 1} of ${lines.length}. Read on with "line": ${next}.]`;
}

/** Where `text` starts, up to one place more than are listed. Places may overlap. */
function placesOf(bytes: Buffer, text: string): number[] {
  const places: number[] = [];
  for (let at = bytes.indexOf(text); at >= 0 && places.length <= LISTED_MATCHES; at = bytes.indexOf(text, at + 1)) {
    places.push(at);
  }
  return places;
}

/** It works on bytes, so the rest of a file in another encoding stays as it is. */
export async function replaceOnce(access: Access, edit: { path: string; old: string; new: string }): Promise<string> {
  const { path } = edit;
  const bytes = await access.copy.read(located(access, path));
  if (!bytes) return `Error: there is no file ${path}. Make one with write.`;
  if (edit.old === edit.new) return "Error: `old` and `new` are the same.";
  // Models write LF, whatever they were shown.
  const isCrlf = bytes.includes("\r\n") && !/(?<!\r)\n/.test(bytes.toString("latin1"));
  const [old = "", replacement = ""] = [edit.old, edit.new].map((text) =>
    isCrlf ? text.replace(/\r?\n/g, "\r\n") : text,
  );
  const [place, ...others] = placesOf(bytes, old);
  if (place === undefined) {
    return `Error: \`old\` matches nothing in ${path}, so nothing was changed. Read the file, and copy the text exactly.`;
  }
  const lineAt = (at: number): number => bytes.toString("latin1", 0, at).split("\n").length;
  if (others.length > 0) {
    const count = others.length < LISTED_MATCHES ? others.length + 1 : `more than ${LISTED_MATCHES}`;
    const lines = [place, ...others].slice(0, LISTED_MATCHES).map(lineAt).join(", ");
    return `Error: \`old\` matches ${count} places in ${path} (lines ${lines}), so nothing was changed. Include more of the text around it.`;
  }
  const parts = [bytes.subarray(0, place), Buffer.from(replacement), bytes.subarray(place + Buffer.byteLength(old))];
  await access.copy.write(located(access, path), Buffer.concat(parts));
  return `Edited ${path} at line ${lineAt(place)}.`;
}

export async function writeWhole(
  access: Access,
  { path, content }: { path: string; content: string },
): Promise<string> {
  await access.copy.write(located(access, path), content);
  return `Wrote ${path}.`;
}
