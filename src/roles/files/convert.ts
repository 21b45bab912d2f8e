import type { TaskFile } from "../../core/agent/content.ts";
import { decodeText } from "../../core/text/encoding.ts";
import { extensionOf } from "../../core/text/media-types.ts";
import { orderOf } from "../evidence/findings.ts";
import { fileOf, formatsAskedFor, warnOfFormat } from "../formats/formats.ts";
import { isMade } from "../formats/names.ts";
import { isFormat } from "../wording/formats.ts";
import type { Session } from "./session.ts";

const stemOf = (name: string): string => name.replace(/\.\w+$/, "");

/**
 * A document in the format that the request names, in words or by its new name. Markdown can become a Word file.
 * Anything else keeps its own extension, since a file under the wrong one does not open.
 */
export async function inFormatAsked(
  { task }: Session,
  files: TaskFile[],
  target: string,
): Promise<{ files: TaskFile[]; target: string }> {
  const own = files.map(({ name }) => extensionOf(name));
  const isOneDocument = new Set(files.map(({ name }) => stemOf(name))).size === 1 && own.every(isMade);
  if (!isOneDocument) return { files, target };
  const named = extensionOf(target);
  const [asked] = isFormat(named) ? [named] : await formatsAskedFor(task, orderOf(task));
  if (!asked) return { files, target };
  if (own.some((extension) => extension === asked))
    return { files: named === asked ? files.filter((_, at) => own[at] === asked) : files, target };

  const { name = "", bytes } = files[0] ?? {};
  const markdown = own[0] === "md" && bytes && decodeText(bytes);
  const file = markdown && asked === "docx" ? await fileOf(task, stemOf(name), markdown, asked) : files.at(-1);
  const made = extensionOf(file?.name ?? "");
  if (made !== asked) warnOfFormat(task, [asked], [made]);
  return { files: file ? [file] : [], target: named === asked ? `${stemOf(target)}.${made}` : target };
}
