import { useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { QuestionList, QuestionPage } from "../../src/server/console/usage-api.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { read } from "../shell/api.ts";
import { Problem } from "../ui/notices.tsx";
import { Section } from "../ui/section.tsx";

/** An empty list is left out. */
export function Questions({ list, since }: { list: QuestionList; since: string }): ReactNode {
  const t = useText();
  const format = useFormat();
  const { data, error, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ["questions", list, since],
    queryFn: ({ pageParam }) =>
      read<QuestionPage>(`questions?list=${list}&since=${since}${pageParam && `&before=${pageParam}`}`),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    gcTime: 0,
  });
  const questions = data?.pages.flatMap((page) => page.questions) ?? [];
  if (questions.length === 0 && !error) return null;
  return (
    <Section title={t.questionLists[list]}>
      <ul className="panel divide-y empty:hidden">
        {questions.map(({ run, person, request, startedAt, note }) => (
          <li key={run} className="flex justify-between gap-x-6 gap-y-1 px-4 py-2.5 max-sm:flex-col">
            <div className="min-w-0 text-[13px] leading-5">
              <p className="font-medium">{request || t.untitled}</p>
              {note && <p className="mt-1 border-l-2 pl-2.5 whitespace-pre-wrap text-muted">{note}</p>}
            </div>
            <p className="shrink-0 truncate text-xs leading-5 text-muted tabular-nums sm:max-w-1/3">
              {person} · {format.moment(Date.parse(startedAt))}
            </p>
          </li>
        ))}
      </ul>
      {error && <Problem error={error} onRetry={refetch} />}
      {hasNextPage && (
        <button type="button" className="btn plain justify-self-center btn-sm" onClick={() => fetchNextPage()}>
          {t.showOlder}
        </button>
      )}
    </Section>
  );
}
