import { useSyncExternalStore } from "react";

/** The address `#/runs/7f3a` is the page `runs`, open at the item `7f3a`. */
export interface Route {
  page: string;
  item: string | undefined;
}

function onChange(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onChange, () => location.hash);
  const [, page = "runs", item] = /^#\/([\w-]+)(?:\/([\w-]+))?$/.exec(hash) ?? [];
  return { page, item };
}

export function runLink(run: string | undefined): string {
  return run ? `#/runs/${run}` : "#/";
}
