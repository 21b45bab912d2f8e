import { type ComponentType, lazy } from "react";
import type { Text } from "../language/text.ts";
import { RunsPage } from "./runs-page.tsx";
import { useNews, type Visit } from "./team.ts";

export interface Page {
  /** Its address is `#/name`, or `#/name/item`. */
  name: string;
  title(t: Text): string;
  View: ComponentType<{ item: string | undefined }>;
  /** Left out, everyone has the page. A team that does not use a feature shows no page for it. */
  isOffered?(visit: Visit): boolean;
  /** A count for the header. While it is undefined, the header leaves the page out. */
  useCount?(): number | undefined;
}

/** In the order of the header. Only the first is part of the first load. */
export const PAGES: [Page, ...Page[]] = [
  { name: "runs", title: (t) => t.runs, View: RunsPage },
  {
    name: "approvals",
    title: (t) => t.approvals,
    View: lazy(async () => ({ default: (await import("../approvals/approvals-page.tsx")).ApprovalsPage })),
    useCount() {
      const { approvals = [], decided = 0 } = useNews().data ?? {};
      return approvals.length + decided > 0 ? approvals.length : undefined;
    },
  },
  {
    name: "team",
    title: (t) => t.team,
    View: lazy(async () => ({ default: (await import("../team/team-page.tsx")).TeamPage })),
  },
  {
    name: "usage",
    title: (t) => t.usage,
    View: lazy(async () => ({ default: (await import("../usage/usage-page.tsx")).UsagePage })),
    isOffered: ({ client }) => client.admin,
  },
];

export function pagesFor(visit: Visit): Page[] {
  return PAGES.filter((page) => page.isOffered?.(visit) ?? true);
}
