import { GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { isObject, type JsonObject } from "../../src/core/json.ts";
import { branchesOf, finalVerdicts, type Work } from "../../src/core/task/drafts.ts";
import type { TimelineEntry } from "../../src/core/task/extension.ts";
import { shown } from "../../src/core/task/notes.ts";
import type { RunResult } from "../../src/react/index.ts";
import { useText } from "../language/text.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { Section } from "../ui/section.tsx";
import { CheckRow } from "./verdicts.tsx";

const COUNTS = ["passed", "failed", "skipped"] as const;
const TIMES = ["before", "after"] as const;

interface Props {
  result: RunResult;
  timeline: readonly TimelineEntry[];
  works: readonly Work[];
}

/** What whoever merges a change wants to know first: where it is, what it does to the tests, and what proves it. */
export function Repository({ result, timeline, works }: Props): ReactNode {
  const t = useText();
  const branches = branchesOf(result, timeline);
  const judged = works.flatMap((work) => finalVerdicts(work, timeline, result.verdicts));
  if (branches.length + judged.length === 0) return null;
  return (
    <Section title={t.repository}>
      <div className="panel divide-y overflow-hidden text-[13px]">
        {branches.map((branch) => (
          <div key={branch} className="flex min-h-10 items-center gap-2 py-1.5 pr-1 pl-3">
            <GitBranch role="img" aria-label={t.checkOut} className="text-muted" />
            <code className="min-w-0 grow text-xs wrap-anywhere select-all">git switch {branch}</code>
            <CopyButton label={t.copyCommand} text={`git switch ${branch}`} />
          </div>
        ))}
        {branches.length === 0 && result.review !== "passed" && <p className="px-3 py-2.5 text-muted">{t.noBranch}</p>}
        {judged.flatMap(({ worker, checks }, index) =>
          checks.map((check, at) => (
            <Evidence key={`${index} ${at}`} check={check} worker={works.length > 1 ? worker : undefined} />
          )),
        )}
      </div>
    </Section>
  );
}

function Evidence({ check, worker }: { check: JsonObject; worker: string | undefined }): ReactNode {
  const t = useText();
  const { name, outcome, summary = "", tests } = check;
  const titled = (title: string): string => (worker ? `${worker} · ${title}` : title);
  if (name === "strength") {
    return (
      <ul className="px-3 py-2.5 leading-5">
        <CheckRow check={{ name: titled(t.proof), outcome: outcome ?? null, summary }} />
      </ul>
    );
  }
  if (!isObject(tests)) return null;
  const countOf = (time: string, count: string): number => Number((tests[time] as JsonObject | undefined)?.[count]);
  return (
    <div className="px-3 py-2">
      <table className="w-full table-fixed text-right leading-6 tabular-nums">
        <thead>
          <tr className="text-xs text-muted *:font-normal">
            <th className="w-2/5 truncate text-left text-[13px] font-medium! text-base-content">
              {titled(name === "suite" ? t.tests : shown(name))}
            </th>
            {COUNTS.map((count) => (
              <th key={count}>{t.testCounts[count]}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {TIMES.map((time) => (
            <tr key={time}>
              <th scope="row" className="text-left font-normal text-muted">
                {t.testTimes[time]}
              </th>
              {COUNTS.map((count) => (
                <td
                  key={count}
                  className={
                    countOf(time, count) === 0
                      ? "text-muted"
                      : count === "failed"
                        ? "font-medium text-error"
                        : "font-medium"
                  }
                >
                  {countOf(time, count).toLocaleString()}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
