import type { ReactNode } from "react";

/** Agents and documents choose these addresses, so anything but the web and mail stays plain text. */
export function ExternalLink({ href, children }: { href: string | undefined; children: ReactNode }): ReactNode {
  if (!/^(https?:\/\/|mailto:)/i.test(href ?? "")) return children;
  return (
    <a
      href={href}
      title={href}
      target="_blank"
      rel="noopener noreferrer"
      className="text-primary underline underline-offset-2"
    >
      {children}
    </a>
  );
}
