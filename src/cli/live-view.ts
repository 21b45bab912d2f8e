import type { RemoteTask } from "../core/task/remote-task.ts";
import { resultOf } from "../core/task/result.ts";
import type { Language } from "../core/text/language.ts";
import { activityText, badge, printAnswer } from "./result-text.ts";
import { paint, print, printable, tell, widthOf } from "./terminal.ts";

/** Shows who is doing what as it happens, and on a terminal streams the answer under its badge. */
export class LiveView {
  readonly #language: Language;
  readonly #streams: boolean;
  #seq: number;
  #read = 0;
  /** The answer as it stands on the screen. */
  #shown: { badge: string; text: string } | undefined;

  /** Timeline entries up to `seq` have been seen before. */
  constructor(language: Language, streams: boolean, seq = 0) {
    this.#language = language;
    this.#streams = streams;
    this.#seq = seq;
  }

  update(task: RemoteTask): void {
    if (task.timeline[this.#read - 1]?.seq !== this.#seq) this.#read = 0;
    for (const entry of task.timeline.slice(this.#read)) {
      const text = entry.seq > this.#seq && activityText(entry);
      this.#seq = Math.max(this.#seq, entry.seq);
      if (!text) continue;
      this.erase();
      tell(paint("dim", text, process.stderr));
    }
    this.#read = task.timeline.length;
    if (this.#streams && task.text) this.#draw(task);
  }

  /** Leaves the whole answer on standard output, once. */
  finish(task: RemoteTask): void {
    if (!this.#streams) return printAnswer(resultOf(task), this.#language);
    if (!task.text) return this.erase();
    this.#draw(task);
    print();
  }

  /** Takes the answer off the screen, so that something else can be written above it. */
  erase(): void {
    if (!this.#shown) return;
    const { columns, rows } = process.stdout;
    const lines = this.#shown.text.split("\n");
    const height = lines.reduce(
      (sum, line) => sum + Math.max(1, Math.ceil(widthOf(line) / columns)),
      this.#shown.badge ? 2 : 1,
    );
    // What has scrolled out of sight cannot be erased.
    process.stdout.write(height < rows ? `\u001b[${height - 1}F\u001b[J` : "\n\n");
    this.#shown = undefined;
  }

  #draw({ text, data }: RemoteTask): void {
    const wanted = { badge: data.basis ? `${badge(data.basis, this.#language).styled}\n` : "", text: printable(text) };
    if (this.#shown?.badge !== wanted.badge || !wanted.text.startsWith(this.#shown.text)) this.erase();
    process.stdout.write(this.#shown ? wanted.text.slice(this.#shown.text.length) : `\n${wanted.badge}${wanted.text}`);
    this.#shown = wanted;
  }
}
