import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { Draft } from "../../src/core/task/drafts.ts";
import { request } from "../shell/api.ts";
import { type Delivered, deliveredOf } from "./delivered.ts";

/** A draft's files, whole. Null once its agent no longer keeps them. */
export function useDraft(run: string, draft: Draft | undefined): UseQueryResult<Delivered[] | null> {
  return useQuery({
    queryKey: ["draft", run, draft?.seq],
    enabled: !!draft,
    staleTime: Infinity,
    async queryFn() {
      const response = await request(`runs/${run}/drafts/${draft?.seq}`);
      return response.status === 204 ? null : deliveredOf(await response.json());
    },
  });
}
