import { FileCheck2, MessagesSquare, Workflow } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { type RunInput, type SendOptions, useRun } from "../../src/react/index.ts";
import { Activity } from "../activity/activity.tsx";
import { COMPOSER_ID, Composer } from "../asked/composer.tsx";
import { RunList } from "../asked/run-list.tsx";
import { useText } from "../language/text.ts";
import { RESULT_ID, Result } from "../result/result.tsx";
import { Problem } from "../ui/notices.tsx";
import { OrElse } from "../ui/or-else.tsx";
import { SkipTo } from "../ui/skip-to.tsx";
import { Quota } from "../usage/quota.tsx";
import { entryAgent } from "./api.ts";
import { runLink } from "./route.ts";
import { useStandingError } from "./team.ts";

const COLUMNS = { asked: MessagesSquare, activity: Workflow, result: FileCheck2 };
type Column = keyof typeof COLUMNS;

/** Three columns side by side, or on a narrow screen one at a time. */
export function RunsPage({ item: id }: { item: string | undefined }): ReactNode {
  const t = useText();
  const followed = useRun({ ...entryAgent(), run: id });
  const error = useStandingError(followed.error);
  const run = useMemo(() => ({ ...followed, error }), [followed, error]);
  const question = run.result?.question;
  const [column, setColumn] = useState<Column>(id ? "result" : "asked");
  useEffect(() => {
    if (id) setColumn("result");
  }, [id]);
  const frame = (name: Column): string =>
    `@container flex min-h-0 min-w-0 flex-col ${column === name ? "" : "max-lg:hidden"}`;
  const broken = (
    <div className="p-5">
      <Problem error={{ message: t.notDrawn, hint: t.notDrawnHint }} onRetry={() => location.reload()} />
    </div>
  );

  async function send(input: RunInput, options: SendOptions): Promise<boolean> {
    const from = location.hash;
    const accepted = await (question ? run.answer(input) : run.send(input, options));
    if (accepted && location.hash === from) location.hash = runLink(accepted.run);
    setColumn("result");
    return accepted !== null;
  }

  return (
    <>
      <main className="grid min-h-0 grow grid-cols-1 grid-rows-1 lg:grid-cols-[clamp(16rem,21vw,22rem)_1.08fr_1fr]">
        <section aria-label={t.asked} className={`${frame("asked")} bg-base-100 lg:border-r`}>
          <SkipTo id={COMPOSER_ID} label={t.skipToComposer} />
          {run.result && <SkipTo id={RESULT_ID} label={t.skipToResult} />}
          <RunList selected={id} current={run.result} onOpen={() => setColumn("result")} />
          <Composer followUp={!!run.result} asks={question?.kind} sending={run.sending} onSend={send} />
          <Quota current={run.result} />
        </section>
        <section aria-label={t.activity} className={frame("activity")}>
          <OrElse key={id} instead={broken}>
            <Activity run={run} />
          </OrElse>
        </section>
        <section aria-label={t.result} className={`${frame("result")} bg-base-100 lg:border-l`}>
          <OrElse key={run.result?.run} instead={broken}>
            <Result run={run} expected={id !== undefined} />
          </OrElse>
        </section>
      </main>
      <nav aria-label={t.columns} className="grid shrink-0 grid-cols-3 border-t bg-base-100 lg:hidden">
        {Object.entries(COLUMNS).map(([name, Icon]) => (
          <button
            key={name}
            type="button"
            aria-pressed={column === name}
            onClick={() => setColumn(name as Column)}
            className="grid justify-items-center gap-0.5 py-2 text-xs font-medium text-muted aria-pressed:text-primary"
          >
            <Icon className="size-5" />
            {t[name as Column]}
          </button>
        ))}
      </nav>
    </>
  );
}
