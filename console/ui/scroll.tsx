import type { ComponentProps, ReactNode } from "react";

/** A box that scrolls, by keyboard too. */
export function Scroll({ className = "", ...rest }: ComponentProps<"div">): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari scrolls a box by keyboard only if it can take the focus
  return <div tabIndex={0} className={`relative min-h-0 overflow-auto ${className}`} {...rest} />;
}
