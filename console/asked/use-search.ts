import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { listRuns, type PastRun } from "./past-runs.ts";

/** Each search reads the runs and counts against the client's rate, so it waits for a pause in the typing. */
const PAUSE_MS = 250;

interface Search {
  /** Undefined until the first page has come. */
  runs: PastRun[] | undefined;
  error: Error | null;
  /** Older runs have not been read yet. */
  hasMore: boolean;
  isReading: boolean;
  readMore(): void;
}

/** A page ends after a second's reading, so it may be empty though older runs match. */
export function useSearch(search: string): Search {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(search), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [search]);
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ["search", search],
    queryFn: ({ pageParam, signal }) => listRuns({ search, pageToken: pageParam }, signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    enabled: settled === search,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const runs = useMemo(() => data?.pages.flatMap((page) => page.runs), [data]);
  return { runs, error, hasMore: hasNextPage, isReading: isFetching, readMore: () => void fetchNextPage() };
}
