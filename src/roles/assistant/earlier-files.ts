import type { ReadableFile, TaskFile, Turn } from "../../core/agent/content.ts";
import { sha256 } from "../../core/ids.ts";
import { filesIn } from "../../review/written-files.ts";
import { withDistinctNames } from "../attachments/distinct-names.ts";

/**
 * The files of earlier turns that the workspace no longer holds, named `turn-N/NAME`. They are attachments that a later
 * one of the same name replaced, and delivered files whose text is in no answer. Older drafts of a file are left out.
 */
export async function earlierFiles(turns: readonly Turn[], current: readonly TaskFile[]): Promise<TaskFile[]> {
  const delivered = new Set(turns.flatMap(({ reply }) => reply?.files?.map(({ name }) => name) ?? []));
  const written = new Set(turns.flatMap(({ reply }) => filesIn(reply?.text ?? "").map(({ name }) => name)));
  const names = new Set([...current.map(({ name }) => name), ...written]);
  const contents = new Set(current.map(({ bytes, url }) => (bytes ? sha256(bytes) : url)));
  const aside: TaskFile[] = [];
  for (const [index, { input, reply }] of [...turns.entries()].toReversed()) {
    const putAside = (file: ReadableFile): number => aside.unshift({ ...file, name: `turn-${index + 1}/${file.name}` });
    for (const file of reply?.files ?? []) {
      if (!names.has(file.name)) putAside(file);
      names.add(file.name);
    }
    for (const file of withDistinctNames(input.files ?? []).filter(({ name }) => !delivered.has(name))) {
      const content = file.url ?? sha256(await file.read());
      if (!contents.has(content)) putAside(file);
      contents.add(content);
    }
  }
  return aside;
}
