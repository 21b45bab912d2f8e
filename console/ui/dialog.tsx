import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { createPortal } from "react-dom";
import { useText } from "../language/text.ts";
import { IconButton } from "./icon-button.tsx";
import { Scroll } from "./scroll.tsx";

interface Props {
  title: string;
  subtitle?: string | undefined;
  /** Stays in view below what scrolls. */
  footer?: ReactNode;
  narrow?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser keeps the focus inside, and gives it back afterwards. */
export function Dialog({ title, subtitle, footer, narrow, onClose, children }: Props): ReactNode {
  const t = useText();
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
  }, []);
  // Inside a pane that a narrower window hides, it would block the page unseen.
  return createPortal(
    <dialog
      ref={dialog}
      aria-labelledby={id}
      closedby="any"
      onClose={onClose}
      className={`panel m-auto max-h-[88dvh] w-[calc(100vw-1.5rem)] flex-col text-base-content shadow-2xl backdrop:bg-black/50 open:flex ${narrow ? "max-w-md" : "max-w-184"}`}
    >
      <div className="flex items-start justify-between gap-3 border-b py-3 pr-3 pl-5">
        <div className="min-w-0 self-center">
          <h2 id={id} className="text-[15px] font-semibold">
            {title}
          </h2>
          {subtitle && <p className="text-xs text-muted">{subtitle}</p>}
        </div>
        <IconButton icon={X} label={t.close} onClick={() => dialog.current?.close()} />
      </div>
      <Scroll className="grid grid-cols-1 content-start gap-4 p-5">{children}</Scroll>
      {footer && <div className="grid shrink-0 grid-cols-1 gap-3 border-t px-5 py-3">{footer}</div>}
    </dialog>,
    document.body,
  );
}
