import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { Draft } from "../../src/core/task/drafts.ts";
import { request } from "../shell/api.ts";
import { type Delivered, deliveredOf, withPaths } from "./delivered.ts";
import { isPatch } from "./diff/comparisons.ts";

/** A patch that was cut short can be read only up to its last hunk. */
function excerptsOf({ files, isCut }: Draft): Delivered[] {
  const excerpts = files.map(({ name, excerpt = "" }) => {
    const text = isCut && isPatch({ name }) ? excerpt.slice(0, excerpt.lastIndexOf("\n@@ ") + 1) : excerpt;
    return { name, mediaType: "text/plain", bytes: new TextEncoder().encode(text), url: undefined };
  });
  return withPaths(excerpts);
}

/** A draft's files. Null once its agent no longer keeps them. */
export function useDraft(run: string, draft: Draft | undefined): UseQueryResult<Delivered[] | null> {
  return useQuery({
    queryKey: ["draft", run, draft?.seq],
    enabled: !!draft,
    staleTime: Infinity,
    async queryFn() {
      if (draft?.files.every(({ digest }) => !digest)) return excerptsOf(draft);
      const response = await request(`runs/${run}/drafts/${draft?.seq}`);
      return response.status === 204 ? null : deliveredOf(await response.json());
    },
  });
}
