import type { Task } from "../../core/agent/agent.ts";
import type { TaskFile } from "../../core/agent/content.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import { TeamError } from "../../core/errors.ts";
import { decodeText } from "../../core/text/encoding.ts";
import { startOf } from "../../core/text/excerpt.ts";
import { warnIn } from "../../core/text/language.ts";
import { textOf } from "../../documents/table-text.ts";

export type FileText = { name: string; text: string; cut: boolean; problem?: string };

/** Code and markup are given as they are written, since a reader would drop their indentation and tags. */
function plainText({ name, bytes }: TaskFile): string | undefined {
  return bytes && !/\.pdf$/i.test(name) ? decodeText(bytes) : undefined;
}

async function extract(
  file: TaskFile,
  { download }: AgentContext,
  maxChars: number,
  signal: AbortSignal,
): Promise<FileText> {
  const { name, mediaType, url = "" } = file;
  try {
    const bytes = file.bytes ?? (await download(url, { signal })).bytes;
    const { readDocument } = await import("../../documents/read.ts");
    const text =
      plainText({ ...file, bytes }) ?? textOf((await readDocument({ name, mediaType, bytes }, signal)).blocks);
    return { name, text: startOf(text, maxChars), cut: text.length > maxChars };
  } catch (error) {
    if (!(error instanceof TeamError) || signal.aborted) throw error;
    return { name, text: "", cut: false, problem: error.message };
  }
}

/** The text of each file, within `maxChars` in all. Short files stay whole, and long ones share the rest. */
export async function textsOf(
  task: Task,
  context: AgentContext,
  files: readonly TaskFile[],
  maxChars: number,
): Promise<FileText[]> {
  const texts: FileText[] = [];
  for (const file of files) {
    const { name } = file;
    const text = plainText(file);
    const read = () => task.step(`read the text of ${name}`, ({ signal }) => extract(file, context, maxChars, signal));
    texts.push(text === undefined ? { ...(await read()) } : { name, text, cut: false });
  }
  let left = maxChars;
  for (const [index, file] of texts.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const share = Math.floor(left / (texts.length - index));
    Object.assign(file, { text: startOf(file.text, share), cut: file.cut || file.text.length > share });
    left -= file.text.length;
  }
  for (const { name, cut, problem } of texts) {
    if (problem) warnIn(task, { en: problem, ko: `${name} 파일을 읽지 못했습니다: ${problem}` });
    else if (cut)
      warnIn(task, {
        en: `${name} is long, so only its beginning was read as text.`,
        ko: `${name} 파일이 길어 앞부분만 읽었습니다.`,
      });
  }
  return texts;
}
