import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./icon-button.tsx";

/** A browser has no clipboard for a page that comes over plain HTTP from another machine. */
export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(true));
  return isSecureContext && <IconButton icon={copied ? Check : Copy} label={label} onClick={copy} />;
}
