import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import type { Outline, Visitor } from "../../src/server/console/api.ts";
import { language } from "../language/text.ts";
import { TeamPage } from "../team/team-page.tsx";
import { Loading, Problem } from "../ui/notices.tsx";
import { read, token } from "./api.ts";
import { Header, theme } from "./header.tsx";
import { useRoute } from "./route.ts";
import { RunsPage } from "./runs-page.tsx";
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
      return { visitor, outline: visitor.client && (await read<Outline>("outline")) };
    },
  });
  const { visitor, outline } = visit.data ?? {};

  useEffect(() => {
    document.documentElement.lang = shown.lang;
    document.documentElement.dataset.theme = shown.theme;
    if (visitor) document.title = `${visitor.team} · a2a-team`;
  }, [shown.lang, shown.theme, visitor]);

  return (
    <div className="flex h-dvh flex-col bg-base-200">
      <Header visitor={visitor} route={route} />
      {outline && route.page !== "sign-in" ? (
        <TeamContext value={outline}>
          {route.page === "team" ? <TeamPage admin={!!visitor?.client?.admin} /> : <RunsPage id={route.run} />}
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
