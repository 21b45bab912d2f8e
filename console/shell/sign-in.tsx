import { useMutation } from "@tanstack/react-query";
import { KeyRound, LogIn } from "lucide-react";
import type { ReactNode } from "react";
import type { Visitor } from "../../src/server/console/api.ts";
import { useText } from "../language/text.ts";
import { Empty, Problem, Warning } from "../ui/notices.tsx";
import { read } from "./api.ts";
import { expired, goToProvider, signInWith } from "./session.ts";

export function SignIn({ visitor, failure }: { visitor: Visitor; failure: Error | undefined }): ReactNode {
  const { team, takesTokens, admitsLocal, providers } = visitor;
  const t = useText();
  const leave = useMutation({ mutationFn: goToProvider });
  const error = leave.isIdle ? failure : leave.error;
  if (!takesTokens && !admitsLocal) return <Empty icon={KeyRound} title={t.noTokens} hint={t.noTokensHint} />;
  const form = (
    <TokenForm
      team={team}
      hint={takesTokens ? t.signInHint : t.localSignInHint}
      look={providers.length > 0 ? "plain" : "btn-primary"}
    />
  );
  return (
    <div className="panel grid w-full max-w-sm grid-cols-1 gap-4 p-6 shadow-sm">
      <h2 className="text-lg font-semibold tracking-tight">{t.signInTo(team)}</h2>
      {expired.get() && <Warning>{t.expired}</Warning>}
      {error && <Problem error={error} />}
      {providers.map(({ client, host }) => (
        <button key={client} type="button" className="btn btn-primary" onClick={() => leave.mutate(client)}>
          <LogIn />
          <span className="truncate">{t.continueWith(providers.length > 1 ? `${client} · ${host}` : host)}</span>
        </button>
      ))}
      {providers.length === 0 ? (
        form
      ) : (
        <details className="border-t pt-3">
          <summary className="rounded-md py-1 text-[13px] font-medium text-muted">{t.useToken}</summary>
          <div className="mt-2">{form}</div>
        </details>
      )}
    </div>
  );
}

function TokenForm({ team, hint, look }: Record<"team" | "hint" | "look", string>): ReactNode {
  const t = useText();
  const attempt = useMutation({
    async mutationFn(typed: string) {
      // Anything else cannot go in a header, as when the token is typed with the keyboard set to Hangul.
      const accepted = /^[ -~]+$/.test(typed) && !!(await read<Visitor>("visitor", typed)).client;
      if (accepted) signInWith(typed);
      return accepted;
    },
  });
  return (
    <form
      className="grid gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        attempt.mutate(String(new FormData(event.currentTarget).get("token")).trim());
      }}
    >
      <p className="text-muted">{hint}</p>
      <input hidden readOnly autoComplete="username" value={team} />
      <label className="grid gap-1.5 font-medium">
        {t.token}
        <input name="token" type="password" required autoComplete="current-password" className="input w-full" />
      </label>
      {attempt.data === false && (
        <p role="alert" className="text-error">
          {t.wrongToken}
        </p>
      )}
      {attempt.error && <Problem error={attempt.error} />}
      <button type="submit" className={`btn ${look}`} disabled={attempt.isPending || attempt.data}>
        {t.signIn}
      </button>
    </form>
  );
}
