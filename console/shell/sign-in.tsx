import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import type { Visitor } from "../../src/server/console/api.ts";
import { useText } from "../language/text.ts";
import { Empty, Problem } from "../ui/notices.tsx";
import { changeToken, read } from "./api.ts";

export function SignIn({ visitor: { team, takesTokens, admitsLocal } }: { visitor: Visitor }): ReactNode {
  const t = useText();
  const attempt = useMutation({
    async mutationFn(typed: string) {
      // Anything else cannot go in a header, as when the token is typed with the keyboard set to Hangul.
      const accepted = /^[ -~]+$/.test(typed) && !!(await read<Visitor>("visitor", typed)).client;
      if (accepted) changeToken(typed);
      return accepted;
    },
  });
  if (!takesTokens && !admitsLocal) return <Empty icon={KeyRound} title={t.noTokens} hint={t.noTokensHint} />;
  return (
    <form
      className="panel grid w-full max-w-sm gap-4 p-6 shadow-sm"
      onSubmit={(event) => {
        event.preventDefault();
        attempt.mutate(String(new FormData(event.currentTarget).get("token")).trim());
      }}
    >
      <div>
        <h2 className="text-lg font-semibold tracking-tight">{t.signInTo(team)}</h2>
        <p className="mt-1 text-muted">{takesTokens ? t.signInHint : t.localSignInHint}</p>
      </div>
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
      <button type="submit" className="btn btn-primary" disabled={attempt.isPending || attempt.data}>
        {t.signIn}
      </button>
    </form>
  );
}
