import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import type { MemberStatus, Outline, Visitor } from "../../src/server/console/api.ts";
import { read } from "./api.ts";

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
  return useQuery({ queryKey: ["status"], queryFn: () => read<MemberStatus[]>("status"), refetchInterval: 2000 });
}
