import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useText } from "../language/text.ts";
import { useStandingError } from "../shell/team.ts";
import { Dialog } from "./dialog.tsx";
import { Problem } from "./notices.tsx";

interface Props {
  title: string;
  /** What will happen. */
  children: ReactNode;
  /** Undefined until it is known what will happen, and nothing can be confirmed. */
  action: string | undefined;
  destroys?: boolean;
  act(): Promise<unknown>;
  onClose(): void;
}

/** Asks before something that cannot be taken back, and stays open to say why it failed. */
export function Confirm({ title, children, action, destroys, act, onClose }: Props): ReactNode {
  const t = useText();
  const acting = useMutation({ mutationFn: act });
  const error = useStandingError(acting.error);
  const footer = action && (
    <div className="flex justify-end gap-2">
      <button
        type="button"
        className="btn plain px-4 btn-sm"
        onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}
      >
        {t.back}
      </button>
      <button
        type="button"
        aria-busy={acting.isPending}
        className={`btn px-4 text-base-100 btn-sm ${destroys ? "btn-error" : "btn-primary"}`}
        onClick={({ currentTarget }) =>
          acting.isPending || acting.mutate(undefined, { onSuccess: () => currentTarget.closest("dialog")?.close() })
        }
      >
        {acting.isPending && <span className="loading loading-xs loading-spinner" />}
        {action}
      </button>
    </div>
  );
  return (
    <Dialog title={title} footer={footer} narrow onClose={onClose}>
      <div>{children}</div>
      {error && <Problem error={error} />}
    </Dialog>
  );
}
