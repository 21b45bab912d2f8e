import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { hasCode } from "../src/core/errors.ts";
import { changeToken, takeTokenFromAddress, token } from "./shell/api.ts";
import { App } from "./shell/app.tsx";

takeTokenFromAddress();
// In a tab that is open already, an address that differs only after its # loads nothing.
addEventListener("hashchange", () => takeTokenFromAddress() && location.reload());

const queries = new QueryClient({
  // A token may expire while the page is open. The address and the draft stay, for after signing in again.
  queryCache: new QueryCache({
    onError: (error) => hasCode(error, "unauthenticated") && token.get() && changeToken(""),
  }),
  // A team on this machine answers whether or not the browser thinks that it is online.
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
});

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
