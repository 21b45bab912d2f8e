import { Languages, LogIn, LogOut, Moon, Sun, UserRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Visitor } from "../../src/server/console/api.ts";
import { language, useText } from "../language/text.ts";
import logo from "../logo.svg";
import { IconButton } from "../ui/icon-button.tsx";
import { token } from "./api.ts";
import type { Page } from "./pages.ts";
import { type Route, runLink } from "./route.ts";
import { nameAtProvider, signOut } from "./session.ts";
import { stored } from "./stored.ts";
import { useStatuses } from "./team.ts";

const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
export const theme = stored<"light" | "dark">(localStorage, "theme", systemTheme);

/** Those who get in with no credentials are nobody in particular. */
const UNNAMED = ["local", "anyone"];

interface Props {
  visitor: Visitor | undefined;
  pages: Page[];
  route: Route;
}

/** On a narrow screen the pages and the team's health have a row of their own. */
export function Header({ visitor, pages, route }: Props): ReactNode {
  const t = useText();
  const dark = theme.useValue() === "dark";
  const korean = language.useValue() === "ko";
  const client = visitor?.client;
  const [lastRun, setLastRun] = useState<string>();
  if (route.page === "runs" && route.item !== lastRun) setLastRun(route.item);
  return (
    <header className="grid shrink-0 grid-cols-[minmax(0,1fr)_auto] items-center border-b bg-base-100 px-2 md:grid-cols-[minmax(0,auto)_1fr_auto]">
      <h1 className="mr-2 flex h-12 items-center gap-2.5 pl-2 text-[15px] font-semibold tracking-tight md:mr-5 md:h-13">
        <img src={logo} alt="" className="size-7" />
        <span className="truncate">
          <span className="font-normal text-muted max-lg:hidden">a2a-team {visitor && "/ "}</span>
          {visitor?.team}
        </span>
      </h1>
      {client && (
        <div className="flex items-center justify-between gap-2 max-md:order-last max-md:col-span-2 max-md:pb-1.5">
          <nav aria-label={t.pages} className="flex gap-0.5 overflow-x-auto">
            {pages.map((page) => (
              <PageLink
                key={page.name}
                page={page}
                isOpen={route.page === page.name}
                href={page.name === "runs" ? runLink(lastRun) : `#/${page.name}`}
              />
            ))}
          </nav>
          <TeamHealth />
        </div>
      )}
      <div className="flex items-center gap-0.5 md:col-start-3">
        <button
          type="button"
          lang={korean ? "en" : "ko"}
          className="btn btn-ghost btn-sm px-2 font-medium text-muted"
          onClick={() => language.set(korean ? "en" : "ko")}
        >
          <Languages />
          <span className="max-lg:sr-only">{korean ? "English" : "한국어"}</span>
        </button>
        <IconButton
          icon={dark ? Sun : Moon}
          label={dark ? t.lightTheme : t.darkTheme}
          onClick={() => theme.set(dark ? "light" : "dark")}
        />
        {client && !UNNAMED.includes(client.name) && (
          <span title={client.name} className="ml-1 flex items-center gap-1.5 border-l pr-1 pl-2.5 text-xs font-medium">
            <UserRound className="text-muted" />
            <span className="max-w-24 truncate lg:max-w-40">{nameAtProvider() ?? client.name}</span>
          </span>
        )}
        {client && visitor.takesTokens && !token.get() && (
          <IconButton icon={LogIn} label={t.signIn} onClick={() => location.assign("#/sign-in")} />
        )}
        {client && token.get() && <IconButton icon={LogOut} label={t.signOut} onClick={signOut} />}
      </div>
    </header>
  );
}

function PageLink({ page, href, isOpen }: { page: Page; href: string; isOpen: boolean }): ReactNode {
  const t = useText();
  const { title, useCount = () => 0 } = page;
  const count = useCount();
  if (count === undefined && !isOpen) return null;
  return (
    <a
      href={href}
      aria-current={isOpen ? "page" : undefined}
      className="flex shrink-0 items-center gap-1.5 rounded-lg px-2.5 py-1.5 font-medium text-muted hover:text-base-content aria-[current]:bg-base-content/6 aria-[current]:text-base-content md:px-3"
    >
      {title(t)}
      {!!count && (
        <span className="min-w-5 rounded-full bg-primary px-1.5 text-center text-[11px] leading-5 font-semibold text-primary-content tabular-nums">
          {count}
        </span>
      )}
    </a>
  );
}

function TeamHealth(): ReactNode {
  const t = useText();
  const { data, error } = useStatuses();
  const watched = data?.filter(({ health }) => health !== "external") ?? [];
  const down = watched.filter(({ health }) => health !== "up").length;
  if (error || down > 0) {
    return (
      <a href="#/team" className="pill mr-1 text-error md:mr-2">
        <span className="size-1.5 rounded-full bg-current" />
        {error ? t.offline : t.agentsDown(down)}
      </a>
    );
  }
  return (
    data && (
      <span className="mr-2 flex shrink-0 items-center gap-2 text-xs text-muted max-lg:hidden">
        <span className="size-2 rounded-full bg-success" />
        {t.agentsUp(watched.length, watched.length)}
      </span>
    )
  );
}
