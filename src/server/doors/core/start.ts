/**
 * These protocols give a request no id, and their clients send it again when it fails. So the nth run of a request has
 * a message id made of the request and n, and n moves on only when a client has been given a run's outcome. Until then
 * the store takes the same request for the same message, at any replica and after any crash.
 */

import { sha256 } from "../../../core/ids.ts";
import { stableJson } from "../../../core/json.ts";
import type { PastTurn } from "../../../core/task/events.ts";
import { type CallerData, callerData } from "../../../core/task/extension.ts";
import type { TaskView } from "../../../core/task/task-view.ts";
import { EXTENSION, type Message, type Part } from "../../../core/task/wire.ts";
import type { Visit } from "./entrance.ts";
import { isAtRest, type Run } from "./run.ts";

const DELIVERED = "door-deliveries";
const REMEMBERED_RUNS = 8;

/** An outcome that nobody has come back for in this time is not given to a later request. */
const UNCLAIMED_MS = 15 * 60_000;

export interface Request {
  /** The same for the same request. */
  key: string;
  parts: Part[];
  data?: CallerData | undefined;
  contextId?: string | undefined;
  transcript?: PastTurn[] | undefined;
  /** The client says that it has sent this before, so it may have missed an outcome that seemed to be delivered. */
  isRetry?: boolean | undefined;
}

/** The next n, and the latest runs that were delivered. */
type Deliveries = { next: number; runs: string[] };

/** Equal requests that this process is serving side by side, each of which gets a run of its own. */
type Line = Deliveries & { requests: number; taken: Set<number> };

const lines = new Map<string, Line>();

export function keyOf(...ingredients: unknown[]): string {
  return sha256(JSON.stringify(ingredients)).slice(0, 32);
}

async function deliveriesOf({ services, owner }: Visit, key: string): Promise<Deliveries> {
  const stored = await services.runtime.log.store.records.get(DELIVERED, `${key} ${owner}`);
  return stored ? JSON.parse(stored) : { next: 0, runs: [] };
}

async function nthRun({ services, owner }: Visit, key: string, n: number): Promise<string | undefined> {
  return (await services.runtime.log.store.findByMessage(owner, `${key}-${n}`))?.id;
}

/** The latest runs of a request, the newest first. */
export async function runsOf(visit: Visit, key: string): Promise<string[]> {
  const { next, runs } = await deliveriesOf(visit, key);
  const undelivered = await nthRun(visit, key, next);
  return undelivered ? [undelivered, ...runs] : runs;
}

function mayJoin(view: TaskView, { data }: Request): boolean {
  if (view.state === "canceled" || (isAtRest(view) && Date.now() - view.lastAt > UNCLAIMED_MS)) return false;
  return stableJson(view.submission && callerData(view.submission.message).attached) === stableJson(data?.attached);
}

/** Starts a run, or finds the one that this request has started already. */
export async function start(visit: Visit, request: Request): Promise<Run> {
  const { services, context, owner, header } = visit;
  const { key, parts, data, contextId, transcript, isRetry } = request;
  const name = `${key} ${owner} ${services.slice.url}`;
  const line = lines.get(name) ?? { next: 0, runs: [], requests: 0, taken: new Set() };
  lines.set(name, line);
  line.requests += 1;
  let n = -1;
  let isReleased = false;

  function leave(): void {
    line.taken.delete(n);
    line.requests -= 1;
    if (line.requests === 0) lines.delete(name);
  }

  function release(run: string | undefined): void {
    if (isReleased) return;
    isReleased = true;
    if (run === undefined) return leave();
    line.next = Math.max(line.next, n + 1);
    line.runs = [...new Set([run, ...line.runs])].slice(0, REMEMBERED_RUNS);
    services.runtime.log.store.records
      .put(DELIVERED, `${key} ${owner}`, JSON.stringify({ next: line.next, runs: line.runs }), run)
      .catch((error: unknown) => services.logger("warn", "A delivery was not recorded.", { error }))
      .finally(leave);
  }

  async function accept(suffix: string | number): Promise<Run> {
    const metadata = data && { [EXTENSION]: data };
    const message: Message = { messageId: `${key}-${suffix}`, role: "ROLE_USER", parts, contextId, metadata };
    const began = Date.now();
    const view = await services.handler.accept(message, transcript ? { ...context, transcript } : context);
    return {
      view,
      joined: view.createdAt < began,
      release: (delivered) => release(delivered ? view.identity.id : undefined),
    };
  }

  async function acceptNext(): Promise<Run> {
    n = line.next;
    if (isRetry && n > 0 && !(await nthRun(visit, key, n))) n -= 1;
    for (; ; n += 1) {
      if (!isRetry && line.taken.has(n)) continue;
      line.taken.add(n);
      const run = await accept(n);
      if (!run.joined || mayJoin(run.view, request)) return run;
    }
  }

  try {
    const stored = await deliveriesOf(visit, key);
    if (stored.next >= line.next) Object.assign(line, stored);
    const given = header("idempotency-key");
    const run = await (given ? accept(keyOf(given)) : acceptNext());
    context.onDisconnect(() => release(undefined));
    return run;
  } catch (error) {
    release(undefined);
    throw error;
  }
}
