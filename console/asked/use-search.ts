import { useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useSettled } from "../ui/use-settled.ts";
import { listRuns, type PastRun } from "./past-runs.ts";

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
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ["search", search],
    queryFn: ({ pageParam, signal }) => listRuns({ search, pageToken: pageParam }, signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    enabled: useSettled(search),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const runs = useMemo(() => data?.pages.flatMap((page) => page.runs), [data]);
  return { runs, error, hasMore: hasNextPage, isReading: isFetching, readMore: () => void fetchNextPage() };
}
