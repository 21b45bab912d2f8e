import { useSyncExternalStore } from "react";

export interface Route {
  page: "runs" | "team" | "sign-in";
  run: string | undefined;
}

function onChange(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onChange, () => location.hash);
  const page = (["team", "sign-in"] as const).find((name) => hash === `#/${name}`) ?? "runs";
  return { page, run: /^#\/runs\/([\w-]+)$/.exec(hash)?.[1] };
}

export function runLink(run: string | undefined): string {
  return run ? `#/runs/${run}` : "#/";
}
