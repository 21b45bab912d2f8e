import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { ErasureReport } from "../../src/core/task/erasure.ts";
import { useText } from "../language/text.ts";
import { read, request } from "../shell/api.ts";
import { runLink } from "../shell/route.ts";
import { Confirm } from "../ui/confirm.tsx";
import { Loading, Problem, Warning } from "../ui/notices.tsx";
import { StateIcon } from "../ui/state-marks.tsx";

/** Starting the page afresh leaves none of the erased words in its lists, searches or memory. */
async function erase(run: string): Promise<void> {
  await request(`runs/${run}`, { method: "DELETE" });
  history.replaceState(null, "", runLink(undefined));
  location.reload();
}

export function EraseDialog({ run, onClose }: { run: string; onClose(): void }): ReactNode {
  const t = useText();
  const { data, error, refetch } = useQuery({
    queryKey: ["erasure", run],
    queryFn: () => read<ErasureReport>(`runs/${run}/erasure`),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const kept = data?.agents.flatMap((agent) => agent.kept) ?? [];
  return (
    <Confirm
      title={t.eraseRunTitle}
      action={data && t.eraseRuns(data.runs.length)}
      destroys
      act={() => erase(run)}
      onClose={onClose}
    >
      <div className="grid grid-cols-1 gap-4">
        <p>
          {t.eraseRunHint} {data && data.runs.length > 1 && t.eraseOthersHint}
        </p>
        {error && <Problem error={error} onRetry={refetch} />}
        {!data && !error && <Loading />}
        <ul className="panel divide-y empty:hidden">
          {data?.runs.map(({ run, title, state }) => (
            <li key={run} className="flex gap-2 px-3 py-2 text-[13px] leading-5 font-medium">
              <StateIcon state={state} className="mt-0.5" />
              <span className="line-clamp-2">{title || t.untitled}</span>
            </li>
          ))}
        </ul>
        {kept.length > 0 && <p>{`${t.eraseKept} ${kept.join(", ")}`}</p>}
        {data?.warnings.map((warning) => (
          <Warning key={warning}>{warning}</Warning>
        ))}
      </div>
    </Confirm>
  );
}
