import { useQuery } from "@tanstack/react-query";
import { type ReactNode, Suspense, useEffect } from "react";
import type { Outline, Visitor } from "../../src/server/console/api.ts";
import { language } from "../language/text.ts";
import { Loading, Problem } from "../ui/notices.tsx";
import { read, token } from "./api.ts";
import { Header, theme } from "./header.tsx";
import { PAGES, pagesFor } from "./pages.ts";
import { useRoute } from "./route.ts";
import { SignIn } from "./sign-in.tsx";
import { TeamContext } from "./team.ts";

export function App(): ReactNode {
  const route = useRoute();
  const shown = { lang: language.useValue(), theme: theme.useValue() };
  const visit = useQuery({
    queryKey: ["visit"],
    async queryFn() {
      let visitor = await read<Visitor>("visitor");
      if (!visitor.client && token.get()) {
        // The token may be that of an earlier start, in a browser that needs none.
        token.set("");
        visitor = await read<Visitor>("visitor");
      }
      const { client } = visitor;
      return { visitor, team: client && { ...(await read<Outline>("outline")), client } };
    },
  });
  const { visitor, team } = visit.data ?? {};
  const pages = team ? pagesFor(team) : [];
  const page = pages.find(({ name }) => name === route.page) ?? PAGES[0];

  useEffect(() => {
    document.documentElement.lang = shown.lang;
    document.documentElement.dataset.theme = shown.theme;
    if (visitor) document.title = `${visitor.team} · a2a-team`;
  }, [shown.lang, shown.theme, visitor]);

  return (
    <div className="flex h-dvh flex-col bg-base-200">
      <Header visitor={visitor} pages={pages} route={{ ...route, page: page.name }} />
      {team && route.page !== "sign-in" ? (
        <TeamContext value={team}>
          <Suspense fallback={<Loading />}>
            <page.View item={route.item} />
          </Suspense>
        </TeamContext>
      ) : (
        <main className="dotted grid grow place-items-center p-4">
          {visitor && <SignIn visitor={visitor} />}
          {visit.isPending && <Loading />}
          {!visitor && visit.error && <Problem error={visit.error} onRetry={visit.refetch} />}
        </main>
      )}
    </div>
  );
}
