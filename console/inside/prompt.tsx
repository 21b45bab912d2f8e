/** What a model was sent and what it said, as written: none of it is read as Markdown. */

import { ChevronRight, Lock, Paperclip, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { PRIVATE_MESSAGE, type ToolCall } from "../../src/core/model/model.ts";
import type { ModelCall } from "../../src/core/task/model-calls.ts";
import { type Text, useText } from "../language/text.ts";
import { Problem } from "../ui/notices.tsx";

const BLOCK = "rounded-lg px-3 py-2.5 text-[13px] leading-5";

export function Prompt({ call: { messages, tools, reply, error } }: { call: ModelCall }): ReactNode {
  const t = useText();
  return (
    <>
      {tools.length > 0 && (
        <details className="group rounded-lg border text-[13px]">
          <summary className="flex items-center gap-1.5 rounded-lg px-3 py-2">
            <ChevronRight className="size-3.5 text-muted group-open:rotate-90" />
            <span className="shrink-0 font-medium">{t.promptTools(tools.length)}</span>
            <span className="truncate text-muted">{tools.map(({ name }) => name).join(", ")}</span>
          </summary>
          {tools.map(({ name, description, input }) => (
            <div key={name} className="grid grid-cols-1 gap-1 border-t px-3 py-2.5">
              <code className="text-xs font-semibold">{name}</code>
              <p>{description}</p>
              <code className="text-xs wrap-anywhere text-muted">{JSON.stringify(input)}</code>
            </div>
          ))}
        </details>
      )}
      {messages.length === 0 && <p className="text-muted">{t.promptNotKept}</p>}
      {messages.map((message, index) => (
        <Said key={index} {...message} />
      ))}
      {reply && <Said {...{ ...reply, role: "reply" }} />}
      {error && <Problem error={error} />}
      {!reply && !error && <p className="text-muted">{t.promptNoReply}</p>}
    </>
  );
}

interface SaidProps {
  role: keyof Text["promptRoles"];
  text: string;
  toolCalls?: ToolCall[] | undefined;
  files?: string[] | undefined;
}

/** Compact JSON is spread over lines, but only where parsing changes nothing in it, such as a long number. */
function indented(text: string): string {
  try {
    const value: unknown = JSON.parse(text);
    return JSON.stringify(value) === text ? JSON.stringify(value, null, 2) : text;
  } catch {
    return text;
  }
}

function Said({ role, text, toolCalls = [], files = [] }: SaidProps): ReactNode {
  const t = useText();
  const isHidden = role === "system" && text === PRIVATE_MESSAGE;
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <h3 className="caption">{t.promptRoles[role]}</h3>
      <div className={`grid grid-cols-1 gap-1.5 ${BLOCK} ${role === "reply" ? "bg-primary/8" : "bg-base-200"}`}>
        {isHidden && (
          <p className="flex items-center gap-1.5 text-muted">
            <Lock className="size-3.5" />
            {t.promptPrivate}
          </p>
        )}
        {!isHidden && text && <p className="whitespace-pre-wrap">{indented(text)}</p>}
        {toolCalls.map(({ name, input }, index) => (
          <p key={index} className="flex gap-1.5">
            <Wrench className="mt-[3px] size-3.5 text-muted" />
            <code className="min-w-0 text-xs leading-5 wrap-anywhere">
              <span className="font-semibold">{name}</span> {JSON.stringify(input)}
            </code>
          </p>
        ))}
        {files.length > 0 && (
          <p className="flex items-center gap-1.5 text-muted">
            <Paperclip className="size-3.5" />
            {files.join(", ")}
          </p>
        )}
      </div>
    </div>
  );
}
