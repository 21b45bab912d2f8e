import { useQuery } from "@tanstack/react-query";
import { type ReactNode, Suspense, useEffect } from "react";
import { ignore } from "../../src/core/waiting.ts";
import type { Outline, Visitor } from "../../src/server/console/api.ts";
import { language } from "../language/text.ts";
import { Loading, Problem } from "../ui/notices.tsx";
import { OrElse } from "../ui/or-else.tsx";
import { PageFrame } from "../ui/page.tsx";
import { read, token, UNREACHABLE } from "./api.ts";
import { Header, theme } from "./header.tsx";
import { PAGES, pagesFor } from "./pages.ts";
import { useRoute } from "./route.ts";
import { replaceToken } from "./session.ts";
import { SignIn } from "./sign-in.tsx";
import { admit } from "./stored.ts";
import { POLL_MS, TeamContext } from "./team.ts";

export function App({ signInError }: { signInError: Error | undefined }): ReactNode {
  const route = useRoute();
  const shown = { lang: language.useValue(), theme: theme.useValue() };
  const visit = useQuery({
    queryKey: ["visit"],
    // A reload of the team may bring other agents, or take an admin's rights.
    refetchInterval: 2 * POLL_MS,
    async queryFn() {
      const sent = token.get();
      const visitor = await read<Visitor>("visitor");
      // Someone may have signed in meanwhile, and this answer says nothing of their token.
      if (!visitor.client && sent && sent === token.get()) {
        // The page starts afresh, with a renewed token or with none.
        await replaceToken();
        return new Promise<never>(ignore);
      }
      const { client } = visitor;
      if (client) admit(client.name, !!sent);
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
          <OrElse
            key={page.name}
            instead={
              <PageFrame narrow>
                <Problem error={UNREACHABLE} onRetry={() => location.reload()} />
              </PageFrame>
            }
          >
            <Suspense fallback={<Loading />}>
              <page.View item={route.item} />
            </Suspense>
          </OrElse>
        </TeamContext>
      ) : (
        <main className="dotted grid grow place-items-center p-4">
          {visitor && <SignIn visitor={visitor} failure={signInError} />}
          {visit.isPending && <Loading />}
          {!visitor && visit.error && <Problem error={visit.error} onRetry={visit.refetch} />}
        </main>
      )}
    </div>
  );
}
