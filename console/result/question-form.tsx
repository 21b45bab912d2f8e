import { Hand } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Question } from "../../src/core/task/extension.ts";
import { useText } from "../language/text.ts";
import { personal } from "../shell/stored.ts";
import { Moment } from "../ui/moment.tsx";
import { TextBox } from "../ui/text-box.tsx";
import { JsonCode } from "./code.tsx";

interface Props {
  question: Question;
  sending: boolean;
  onAnswer(answer: string | boolean): void;
}

export function QuestionForm({ question: { id, kind, text, details, until }, sending, onAnswer }: Props): ReactNode {
  const t = useText();
  const draft = useMemo(() => personal(`answer/${id}`), [id]);
  const typed = draft.useValue();
  const title = kind === "approval" ? t.approvalNeeded : t.answerNeeded;
  const ready = typed.trim() !== "" && !sending;
  return (
    <form
      aria-label={title}
      className="grid grid-cols-1 gap-3 rounded-box border border-warning/40 bg-warning/5 p-4"
      onSubmit={(event) => {
        event.preventDefault();
        if (ready) onAnswer(typed.trim());
      }}
    >
      <h2 className="flex items-center gap-2 text-xs font-semibold text-warning">
        <Hand />
        {title}
      </h2>
      <p className="text-[15px] font-medium whitespace-pre-wrap">{text}</p>
      {details !== undefined && <JsonCode value={details} />}
      {until && (
        <p className="text-[13px]">
          <span className="text-muted">{t.deadline}</span> <Moment at={until} />
        </p>
      )}
      {kind === "approval" ? (
        <div className="flex gap-2">
          <button
            type="button"
            className="btn btn-primary btn-sm px-4"
            disabled={sending}
            onClick={() => onAnswer(true)}
          >
            {t.approve}
          </button>
          <button type="button" className="btn plain btn-sm px-4" disabled={sending} onClick={() => onAnswer(false)}>
            {t.decline}
          </button>
        </div>
      ) : (
        <>
          <TextBox
            aria-label={t.yourAnswer}
            placeholder={t.yourAnswer}
            value={typed}
            onChange={(event) => draft.set(event.target.value)}
            className="textarea min-h-16"
          />
          <button type="submit" className="btn justify-self-start px-4 btn-primary btn-sm" disabled={!ready}>
            {t.answer}
          </button>
        </>
      )}
    </form>
  );
}
