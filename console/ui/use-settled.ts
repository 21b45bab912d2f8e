import { useEffect, useState } from "react";

const PAUSE_MS = 250;

/** Whether the typing has paused at this text. A search is costly, and may count against the client's rate. */
export function useSettled(text: string): boolean {
  const [settled, setSettled] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled === text;
}
