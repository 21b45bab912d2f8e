import { useEffect, useState } from "react";

const TICK_MS = 200;

export function useNow(ticking: boolean, tickMs = TICK_MS): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = ticking ? setInterval(() => setNow(Date.now()), tickMs) : undefined;
    return () => clearInterval(timer);
  }, [ticking, tickMs]);
  return now;
}
