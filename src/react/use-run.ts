import { useEffect, useMemo, useRef, useSyncExternalStore } from "react";
import type { RunResult } from "../core/task/result.ts";
import type { RunInput, SendOptions } from "./message.ts";
import type { Endpoint } from "./rpc.ts";
import { type RunState, Session } from "./session.ts";

export interface RunOptions extends Endpoint {
  /** A run to show. Keep `result.run` in the page's address and pass it here, and a reload loses nothing. */
  run?: string | undefined;
}

/** Each action resolves once the agent has accepted it, or with null when it failed and `error` says why. */
export interface Run extends RunState {
  send(input: RunInput, options?: SendOptions): Promise<RunResult | null>;
  /** Answers `result.question`. An approval takes true or false. */
  answer(input: RunInput | boolean): Promise<RunResult | null>;
  cancel(): Promise<RunResult | null>;
}

/** Sends requests to an A2A agent, and follows the latest run as it streams. */
export function useRun({ url, token, run }: RunOptions): Run {
  // A function that is written in place is a new one at each render, and must not start a new session each time.
  const latest = useRef(token);
  useEffect(() => {
    latest.current = token;
  });
  const fixed = typeof token === "function" ? undefined : token;
  const session = useMemo(() => {
    const current = (): string | undefined => (typeof latest.current === "function" ? latest.current() : fixed);
    return new Session({ url, token: current });
  }, [url, fixed]);
  useEffect(() => session.open(run), [session, run]);
  const state = useSyncExternalStore(session.subscribe, session.getState, session.getState);
  return useMemo(
    () => ({ ...state, send: session.send, answer: session.answer, cancel: session.cancel }),
    [session, state],
  );
}
