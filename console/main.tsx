import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { hasCode } from "../src/core/errors.ts";
import { ignore } from "../src/core/waiting.ts";
import { isOutage, takeTokenFromAddress, token } from "./shell/api.ts";
import { App } from "./shell/app.tsx";
import { backFromProvider, keepRenewed, replaceToken } from "./shell/session.ts";
import { POLL_MS } from "./shell/team.ts";

takeTokenFromAddress();
// In a tab that is open already, an address that differs only after its # loads nothing.
addEventListener("hashchange", () => takeTokenFromAddress() && location.reload());

const queries = new QueryClient({
  queryCache: new QueryCache({
    onError: (error) => hasCode(error, "unauthenticated") && token.get() && replaceToken(),
  }),
  defaultOptions: {
    queries: {
      retry: false,
      // A team on this machine answers whether or not the browser thinks that it is online.
      networkMode: "always",
      refetchInterval: ({ state }) => isOutage(state.error) && POLL_MS,
    },
    mutations: { networkMode: "always" },
  },
});

// A browser never asks again for a part of the page that it failed to load, so the page starts afresh once it can.
addEventListener(
  "vite:preloadError",
  () => setInterval(() => fetch("health").then(({ ok }) => ok && location.reload(), ignore), POLL_MS),
  { once: true },
);

keepRenewed();

void backFromProvider().then((signInError) =>
  createRoot(document.getElementById("root") as HTMLElement).render(
    <StrictMode>
      <QueryClientProvider client={queries}>
        <App signInError={signInError} />
      </QueryClientProvider>
    </StrictMode>,
  ),
);
