import { useSyncExternalStore } from "react";

export interface Route {
  page: "runs" | "team";
  run: string | undefined;
}

function onChange(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onChange, () => location.hash);
  return { page: hash === "#/team" ? "team" : "runs", run: /^#\/runs\/([\w-]+)$/.exec(hash)?.[1] };
}

export function runLink(run: string | undefined): string {
  return run ? `#/runs/${run}` : "#/";
}
