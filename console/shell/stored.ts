import { useSyncExternalStore } from "react";

export interface Stored<Value> {
  get(): Value;
  set(value: Value): void;
  useValue(): Value;
}

/** A string that outlives a reload, and that components can watch. */
export function stored<Value extends string>(storage: Storage, name: string, initial: Value): Stored<Value> {
  const key = `a2a-team.${name}`;
  const listeners = new Set<() => void>();
  const get = (): Value => (storage.getItem(key) as Value | null) ?? initial;
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  return {
    get,
    set(value) {
      storage.setItem(key, value);
      for (const listener of listeners) listener();
    },
    useValue: () => useSyncExternalStore(subscribe, get),
  };
}
