import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { useCallback, useMemo, useRef } from "react";
import type { RunResult } from "../../src/react/index.ts";
import { useOwnQuery } from "../shell/team.ts";
import { byConversation, listRuns, type RunPage } from "./past-runs.ts";

const queryKey = ["runs"];

interface PastRuns {
  /** Undefined until the first page has come. */
  runs: ReturnType<typeof byConversation> | undefined;
  total: number;
  error: Error | null;
  refresh(): void;
  loadMore: (() => void) | undefined;
}

/** A run moves to the top whenever its state changes, so reading the first page again keeps the whole list fresh. */
function refreshed(known: RunPage | undefined, first: RunPage): RunPage {
  const fresh = new Set(first.runs.map((run) => run.key));
  const last = first.runs.at(-1);
  const joins = known?.runs.some((run) => run.key === last?.key && run.changedAt === last.changedAt);
  if (!known || !joins || !first.next) return first;
  const older = known.runs.filter((run) => !fresh.has(run.key));
  return { runs: [...first.runs, ...older], total: first.total, next: known.next };
}

export function usePastRuns(current: RunResult | null): PastRuns {
  const queries = useQueryClient();
  const loading = useRef<string>(undefined);
  const { data, error, refetch } = useOwnQuery({
    queryKey,
    async queryFn({ signal }) {
      const first = await listRuns({}, signal);
      return refreshed(queries.getQueryData(queryKey), first);
    },
    structuralSharing: false,
  });
  // The open run's conversation is listed whole, however far back it began.
  const { data: thread } = useQuery({
    queryKey: ["conversation", current?.conversation, current?.run, current?.state, !current?.waiting],
    queryFn: ({ signal }) => listRuns({ contextId: current?.conversation, pageSize: 100 }, signal),
    enabled: !!current,
    refetchOnWindowFocus: false,
    placeholderData: keepPreviousData,
  });

  const pageToken = data?.next;
  const loadMore = useCallback(async () => {
    if (loading.current === pageToken) return;
    loading.current = pageToken;
    const page = await listRuns({ pageToken, pageSize: 100 }).catch(() => undefined);
    loading.current = undefined;
    queries.setQueryData<RunPage>(queryKey, (known) =>
      page && known && known.next === pageToken ? { ...page, runs: [...known.runs, ...page.runs] } : known,
    );
  }, [queries, pageToken]);

  const runs = useMemo(() => data && byConversation([...data.runs, ...(thread?.runs ?? [])]), [data, thread]);
  return { runs, total: data?.total ?? 0, error, refresh: refetch, loadMore: pageToken ? loadMore : undefined };
}
