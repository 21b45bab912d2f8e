import type { ReactNode } from "react";
import { useFormat } from "../language/format.ts";
import { useNow } from "./use-now.ts";

const TICK_MS = 1000;

/** A date and time, and how far that is from now. */
export function Moment({ at }: { at: string | number }): ReactNode {
  const format = useFormat();
  const time = new Date(at);
  const now = useNow(true, TICK_MS);
  return (
    <time dateTime={time.toISOString()}>
      {format.zoned(time.getTime())}{" "}
      <span className="whitespace-nowrap text-muted">({format.relative(time.getTime() - now)})</span>
    </time>
  );
}
