import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import type { MemberStatus, Outline } from "../../src/server/console/api.ts";
import { read } from "./api.ts";

export const TeamContext = createContext<Outline>({ entry: "", agents: [], edges: [] });

export function useTeam(): Outline {
  return use(TeamContext);
}

export function useStatuses(): UseQueryResult<MemberStatus[]> {
  return useQuery({ queryKey: ["status"], queryFn: () => read<MemberStatus[]>("status"), refetchInterval: 2000 });
}
