import { ArrowUp, Paperclip, X } from "lucide-react";
import type { FormEvent, ReactNode } from "react";
import type { Question } from "../../src/core/task/extension.ts";
import type { RunInput, SendOptions } from "../../src/react/index.ts";
import { newMessageId } from "../../src/react/message.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { kept, personal } from "../shell/stored.ts";
import { FileButton } from "../ui/file-button.tsx";
import { Warning } from "../ui/notices.tsx";
import { TextBox } from "../ui/text-box.tsx";
import { Suggestions } from "./suggestions.tsx";

export const COMPOSER_ID = "composer";

/** What fits in the largest request that an agent takes, once it is base64. */
const MAX_ATTACHED_BYTES = 45_000_000;

// A draft keeps its message id until it is edited. Sent again after a reload, it finds its run and starts no second.
const draft = personal("draft");
const draftId = personal("draft-id", newMessageId());
const attached = kept<File[]>([]);
/** A reload keeps only the names, one to a line, by which the page can say what is missing. */
const attachedNames = personal("attached");

function setFiles(files: File[]): void {
  attached.set(files);
  attachedNames.set(files.map(({ name }) => name).join("\n"));
}

function write(text: string): void {
  draft.set(text);
  draftId.set(newMessageId());
}

interface Props {
  followUp: boolean;
  /** The open run has a question of this kind, which the box then answers. */
  asks: Question["kind"] | undefined;
  sending: boolean;
  onSend(input: RunInput, options: SendOptions): Promise<boolean>;
}

export function Composer({ followUp, asks, sending, onSend }: Props): ReactNode {
  const t = useText();
  const format = useFormat();
  const text = draft.useValue();
  const files = attached.useValue();
  const names = attachedNames.useValue();
  const placeholders = { input: t.answerPlaceholder, approval: t.approvalPlaceholder };
  const tooLarge = files.reduce((sum, file) => sum + file.size, 0) > MAX_ATTACHED_BYTES;
  const ready = (text.trim() !== "" || files.length > 0) && !sending && !tooLarge;

  function changeFiles(next: File[]): void {
    setFiles(next);
    write(text);
  }

  function attach(added: File[]): void {
    changeFiles([...files.filter((file) => !added.some(({ name }) => name === file.name)), ...added]);
  }

  function suggest(example: string): void {
    write(example);
    document.getElementById(COMPOSER_ID)?.focus();
  }

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    if (!ready || !(await onSend({ text: text.trim(), files }, { messageId: draftId.get() }))) return;
    setFiles(attached.get().filter((file) => !files.includes(file)));
    if (draft.get() === text) write("");
  }

  return (
    <div className="grid shrink-0 grid-cols-1 gap-2 border-t p-3">
      {!followUp && !text && <Suggestions onPick={suggest} />}
      {names && files.length === 0 && <Warning>{t.attachAgain(names.replaceAll("\n", ", "))}</Warning>}
      {tooLarge && <Warning>{t.tooLarge(format.bytes(MAX_ATTACHED_BYTES))}</Warning>}
      <form
        onSubmit={submit}
        onDragOver={(event) => event.preventDefault()}
        onDrop={(event) => {
          if (event.dataTransfer.files.length > 0) event.preventDefault();
          attach([...event.dataTransfer.files]);
        }}
        className="panel shadow-xs ring-primary/15 focus-within:border-primary focus-within:ring-3"
      >
        <TextBox
          id={COMPOSER_ID}
          aria-label={t.request}
          placeholder={asks ? placeholders[asks] : followUp ? t.followUpPlaceholder : t.askPlaceholder}
          value={text}
          onChange={(event) => write(event.target.value)}
          className="min-h-14 px-3 pt-2.5 outline-hidden"
        />
        <ul className="flex max-h-24 flex-wrap gap-1 overflow-y-auto px-2">
          {files.map((file) => (
            <li key={file.name} className="pill max-w-full pr-0 text-primary">
              <span className="truncate">{file.name}</span>
              <button
                type="button"
                aria-label={t.remove(file.name)}
                className="grid size-6 shrink-0 place-items-center rounded-full"
                onClick={() => changeFiles(files.filter((other) => other !== file))}
              >
                <X />
              </button>
            </li>
          ))}
        </ul>
        <div className="flex items-center gap-2 p-1.5">
          <FileButton label={t.attach} onFiles={attach} className="btn-square btn-ghost text-muted">
            <Paperclip />
          </FileButton>
          <span className="grow truncate text-right text-[11px] text-muted max-lg:invisible">{t.sendHint}</span>
          <button type="submit" aria-label={t.send} disabled={!ready} className="btn btn-square btn-primary btn-sm">
            {sending ? <span className="loading loading-xs loading-spinner" /> : <ArrowUp />}
          </button>
        </div>
      </form>
    </div>
  );
}
