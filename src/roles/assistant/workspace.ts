import { basename, extname } from "node:path";
import type { Content, TaskFile, Turn } from "../../core/agent/content.ts";
import { withBytes } from "../../core/task/parts.ts";
import type { Bilingual } from "../../core/text/language.ts";
import { mediaTypeOf } from "../../core/text/media-types.ts";
import { filesIn } from "../../review/written-files.ts";
import { relativeName } from "../../sandbox/file-names.ts";
import { withDistinctNames } from "../attachments/distinct-names.ts";

/** Put at the end of an answer that was cut short, it shows which file was still open. */
const CUT = "\0cut";

/** A conversation's files: what was attached, what earlier turns delivered, and what tools make now. */
export class Workspace {
  readonly hasAttachments: boolean;
  /** The latest version of each. */
  readonly #files = new Map<string, TaskFile>();
  /** What the last turn that delivered files delivered. */
  readonly #earlier: TaskFile[];
  readonly #made = new Map<string, TaskFile>();

  private constructor(hasAttachments: boolean, earlier: TaskFile[], files: readonly TaskFile[]) {
    this.hasAttachments = hasAttachments;
    this.#earlier = earlier;
    for (const file of files) this.#files.set(file.name, file);
  }

  /** Reads the latest version of each file, and no other. */
  static async open(history: readonly Turn[], input: Content): Promise<Workspace> {
    const latest = history.findLast(({ reply }) => reply?.files?.length);
    const earlier = latest?.reply?.files ?? [];
    const past = history.flatMap((turn) => [
      ...withDistinctNames(turn.input.files ?? []),
      ...(turn === latest ? earlier : []),
    ]);
    const newest = new Map<string, TaskFile>(past.map((file) => [file.name, file]));
    for (const file of withDistinctNames(input.files ?? [])) {
      // A rework sends the request's files again, which must not undo the draft's changes to them.
      const wrote = earlier.some(({ name }) => name === file.name);
      const namesakes = wrote ? latest?.input.files?.filter(({ name }) => name === file.name) : undefined;
      const resent = (await withBytes({ files: namesakes })).files?.some((given) => isSame(given, file));
      if (!resent) newest.set(file.name, file);
    }
    const hasAttachments = [input, ...history.map((turn) => turn.input)].some(({ files }) => files?.length);
    return new Workspace(hasAttachments, earlier, (await withBytes({ files: [...newest.values()] })).files);
  }

  get files(): TaskFile[] {
    return [...this.#files.values()];
  }

  wrote(name: string): boolean {
    return this.#earlier.some((file) => file.name === name);
  }

  add(name: string, bytes: Uint8Array, mediaType = mediaTypeOf(name)): void {
    this.#files.set(name, { name, mediaType, bytes });
    this.#made.set(name, { name, mediaType, bytes });
  }

  /** The files that go out with this answer. One that revises earlier work brings the untouched files along. */
  deliver(answer: string, truncated: boolean, warn: (problem: Bilingual) => void): TaskFile[] {
    const emptied = new Set<string>();
    for (const { name, bytes = new Uint8Array() } of filesIn(truncated ? `${answer}${CUT}` : answer)) {
      const path = relativeName(answer.includes(name) ? name : this.#successorOf(name));
      if (!path)
        warn({
          en: `${JSON.stringify(name)} is not a path inside a folder, so it was not made a file.`,
          ko: `폴더 안의 경로가 아니어서 파일로 만들지 않았습니다: ${JSON.stringify(name)}`,
        });
      else if (truncated && Buffer.from(bytes).includes(CUT))
        warn({
          en: `${path} is incomplete, so it was not made a file.`,
          ko: `내용이 중간에 끊겨 파일로 만들지 않았습니다: ${path}`,
        });
      else if (bytes.length === 0 && this.wrote(path) && this.#files.get(path)?.bytes?.length) emptied.add(path);
      else this.add(path, bytes);
    }
    const earlier = this.#earlier.map(({ name }) => name);
    const revises = emptied.size > 0 || earlier.some((name) => this.#made.has(name));
    const kept = revises ? earlier.filter((name) => !emptied.has(name)) : [];
    return [...new Set([...kept, ...this.#made.keys()])].flatMap((name) => this.#files.get(name) ?? []);
  }

  /** A block that the model did not name replaces the one earlier file of its kind. */
  #successorOf(guessed: string): string {
    const kindOf = (name: string): string => `${/test/i.test(basename(name))} ${extname(name)}`;
    const [only, second] = this.#earlier.filter(({ name }) => kindOf(name) === kindOf(guessed));
    return only && !second && !this.#made.has(only.name) ? only.name : guessed;
  }
}

function isSame(a: TaskFile, b: TaskFile): boolean {
  return a.name === b.name && a.url === b.url && Buffer.from(a.bytes ?? []).equals(b.bytes ?? new Uint8Array());
}
