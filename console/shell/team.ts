import { type UseQueryOptions, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, use, useEffect, useState } from "react";
import type { MemberStatus, News, Outline, Visitor } from "../../src/server/console/api.ts";
import { isOutage, read } from "./api.ts";

export const POLL_MS = 2000;

/** The team, and who is looking at it. */
export interface Visit extends Outline {
  client: NonNullable<Visitor["client"]>;
}

export const TeamContext = createContext<Visit>({
  entry: "",
  agents: [],
  edges: [],
  client: { name: "", admin: false },
});

export function useTeam(): Visit {
  return use(TeamContext);
}

export function useStatuses(): UseQueryResult<MemberStatus[]> {
  return useQuery({ queryKey: ["status"], queryFn: () => read<MemberStatus[]>("status"), refetchInterval: POLL_MS });
}

export function useNews(): UseQueryResult<News> {
  return useQuery({ queryKey: ["news"], queryFn: () => read<News>("news"), refetchInterval: POLL_MS });
}

/** For what counts against the person's `rate`: it is read again only once one of their own runs has changed. */
export function useOwnQuery<Data>(options: UseQueryOptions<Data>): UseQueryResult<Data> {
  const runs = useNews().data?.runs;
  const [readAt, setReadAt] = useState(runs);
  const query = useQuery({ ...options, refetchOnWindowFocus: false });
  const { isFetching, refetch } = query;
  useEffect(() => {
    if (isFetching || runs === undefined || runs === readAt) return;
    setReadAt(runs);
    void refetch();
  }, [runs, readAt, isFetching, refetch]);
  return query;
}

/** The error of an action, unless it says that the team is away and the team has answered since. */
export function useStandingError<Failure extends object>(error: Failure | null): Failure | null {
  const { data, dataUpdatedAt } = useNews();
  const [seen, setSeen] = useState({ error, at: Date.now() });
  if (seen.error !== error) setSeen({ error, at: Date.now() });
  return isOutage(error) && data?.silent.length === 0 && dataUpdatedAt > seen.at + POLL_MS ? null : error;
}
