import { Languages, LogIn, LogOut, Moon, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Visitor } from "../../src/server/console/api.ts";
import { language, useText } from "../language/text.ts";
import logo from "../logo.svg";
import { IconButton } from "../ui/icon-button.tsx";
import { token } from "./api.ts";
import type { Page } from "./pages.ts";
import { type Route, runLink } from "./route.ts";
import { stored } from "./stored.ts";
import { useStatuses } from "./team.ts";

const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
export const theme = stored<"light" | "dark">(localStorage, "theme", systemTheme);

/** Starting afresh leaves nothing of this person's runs or draft for the next. */
function signOut(): void {
  sessionStorage.clear();
  location.replace(location.pathname);
}

interface PagesProps {
  pages: Page[];
  route: Route;
}

export function Header({ visitor, ...place }: PagesProps & { visitor: Visitor | undefined }): ReactNode {
  const t = useText();
  const dark = theme.useValue() === "dark";
  const korean = language.useValue() === "ko";
  const client = visitor?.client;
  return (
    <header className="flex h-13 shrink-0 items-center gap-1 border-b bg-base-100 pr-2 pl-4">
      <img src={logo} alt="" className="size-7" />
      <h1 className="mr-2 ml-1.5 truncate text-[15px] font-semibold tracking-tight sm:mr-5">
        <span className="font-normal text-muted max-sm:hidden">a2a-team {visitor && "/ "}</span>
        {visitor?.team}
      </h1>
      {client && <Pages {...place} />}
      <span className="grow" />
      {client && <TeamHealth />}
      <button
        type="button"
        lang={korean ? "en" : "ko"}
        className="btn btn-ghost btn-sm px-2 font-medium text-muted"
        onClick={() => language.set(korean ? "en" : "ko")}
      >
        <Languages />
        <span className="max-sm:sr-only">{korean ? "English" : "한국어"}</span>
      </button>
      <IconButton
        icon={dark ? Sun : Moon}
        label={dark ? t.lightTheme : t.darkTheme}
        onClick={() => theme.set(dark ? "light" : "dark")}
      />
      {client && visitor.takesTokens && !token.get() && (
        <IconButton icon={LogIn} label={t.signIn} onClick={() => location.assign("#/sign-in")} />
      )}
      {client && token.get() && (
        <>
          <span className="ml-2 max-w-32 truncate text-xs font-medium max-sm:hidden">{client.name}</span>
          <IconButton icon={LogOut} label={t.signOut} onClick={signOut} />
        </>
      )}
    </header>
  );
}

function Pages({ pages, route }: PagesProps): ReactNode {
  const t = useText();
  const [lastRun, setLastRun] = useState<string>();
  if (route.page === "runs" && route.item !== lastRun) setLastRun(route.item);
  return (
    <nav aria-label={t.pages} className="flex shrink-0 gap-1">
      {pages.map(({ name, title, Badge }) => (
        <a
          key={name}
          href={name === "runs" ? runLink(lastRun) : `#/${name}`}
          aria-current={route.page === name ? "page" : undefined}
          className="rounded-lg px-3 py-1.5 font-medium text-muted hover:text-base-content aria-[current]:bg-base-content/6 aria-[current]:text-base-content"
        >
          {title(t)}
          {Badge && <Badge />}
        </a>
      ))}
    </nav>
  );
}

function TeamHealth(): ReactNode {
  const t = useText();
  const { data, error } = useStatuses();
  const watched = data?.filter(({ health }) => health !== "external");
  if (!watched) return null;
  const up = watched.filter(({ health }) => health === "up").length;
  return (
    <span className="mr-2 flex items-center gap-2 text-xs text-muted max-md:hidden">
      <span className={`size-2 rounded-full ${up === watched.length && !error ? "bg-success" : "bg-error"}`} />
      {error ? t.unreachable : t.agentsUp(up, watched.length)}
    </span>
  );
}
