/** Whose code is running, as far as Node can follow it through timers, promises and I/O. */

import { AsyncLocalStorage, createHook } from "node:async_hooks";
import type { Guard } from "./policy/guard.ts";

interface Scope {
  /** The step that the code is inside of. */
  step?: { name: string; journal: object };
  /** Fails the step or the task that the code belongs to. */
  fail?: ((error: unknown) => void) | undefined;
  pending?: PendingWork | undefined;
}

const scope = new AsyncLocalStorage<Scope>();

/** The name of this journal's step that the running code is inside of. */
export function enclosingStep(journal: object): string | undefined {
  const step = scope.getStore()?.step;
  return step?.journal === journal ? step.name : undefined;
}

export function inStep<T>(journal: object, name: string, run: () => Promise<T>): Promise<T> {
  return new Promise((resolve, fail) => {
    scope.run({ step: { name, journal }, fail }, async () => run()).then(resolve, fail);
  });
}

/** Runs a task's function. Gives what ends the scope, so that a socket which outlives the task does not keep it. */
export function inTask(own: Pick<Scope, "fail" | "pending">, run: () => void): () => void {
  own.pending?.watch();
  scope.run(own, run);
  return () => Object.assign(own, { fail: undefined, pending: undefined });
}

/** An exception that no code catches fails the step or the task whose timer or callback threw it, if that still runs. */
export function failThrower(error: unknown): void {
  scope.getStore()?.fail?.(error);
}

/** A storage of its own, which costs nothing in a process whose agent has no rules. */
const guards = new AsyncLocalStorage<{ journal: object; guard: Guard }>();

/** The guard of this journal's action that the running code is part of. */
export function enclosingGuard(journal: object): Guard | undefined {
  const found = guards.getStore();
  return found?.journal === journal ? found.guard : undefined;
}

export function underGuard<T>(journal: object, guard: Guard, run: () => T): T {
  return guards.run({ journal, guard }, run);
}

type Resource = { hasRef?(): boolean };

/** Requests of the file system and the network, which end with their answer. */
const REQUEST = /REQ(CALLBACK|PROMISE|WRAP)$|CONNECTWRAP$|^QUERYWRAP$/;

const watching = new Set<PendingWork>();
const owners = new Map<number, Map<number, Resource>>();

/** It slows every promise of the process, and so is on only while some task replays. */
const hook = createHook({
  init(id, type, _trigger, resource: Resource) {
    const pending = type === "PROMISE" ? undefined : scope.getStore()?.pending;
    if (!pending || !watching.has(pending) || !(REQUEST.test(type) || "hasRef" in resource)) return;
    owners.set(id, pending.resources.set(id, resource));
  },
  destroy(id) {
    owners.get(id)?.delete(id);
    owners.delete(id);
  },
});

/** The timers, I/O and subprocesses that one function has begun: all that would keep a process of its own alive. */
export class PendingWork {
  readonly resources: Map<number, Resource> = new Map();

  watch(): void {
    watching.add(this);
    hook.enable();
  }

  get isEmpty(): boolean {
    return [...this.resources.values()].every((resource) => resource.hasRef && !resource.hasRef());
  }

  close(): void {
    for (const id of this.resources.keys()) owners.delete(id);
    this.resources.clear();
    if (watching.delete(this) && watching.size === 0) hook.disable();
  }
}
