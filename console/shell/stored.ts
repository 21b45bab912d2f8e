import { useSyncExternalStore } from "react";

export interface Watched<Value> {
  get(): Value;
  set(value: Value): void;
  useValue(): Value;
}

function watching<Value>(get: () => Value, write: (value: Value) => void): Watched<Value> {
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  return {
    get,
    set(value) {
      write(value);
      for (const listener of listeners) listener();
    },
    useValue: () => useSyncExternalStore(subscribe, get),
  };
}

/** A value that outlives a change of page. */
export function kept<Value>(initial: Value): Watched<Value> {
  let current = initial;
  return watching(
    () => current,
    (value) => {
      current = value;
    },
  );
}

/** A string that outlives a reload. */
export function stored<Value extends string>(storage: Storage, name: string, initial: Value): Watched<Value> {
  const key = `a2a-team.${name}`;
  return watching(
    () => (storage.getItem(key) as Value | null) ?? initial,
    (value) => storage.setItem(key, value),
  );
}

const OWN = "a2a-team.own";
const lastSignedIn = stored<string>(sessionStorage, "person", "");
let person: string | undefined;

const shelfOf = (name: string | undefined): string => `${OWN}${JSON.stringify(name)}`;

/** A string that outlives a reload and an expired token, and that no other person in this tab is shown. */
export function personal(name: string, initial = ""): Watched<string> {
  return watching(
    () => sessionStorage.getItem(shelfOf(person) + name) ?? initial,
    (value) => person && sessionStorage.setItem(shelfOf(person) + name, value),
  );
}

/** Says whose the page is. A guest may be someone whose token has just expired, so only a sign-in removes what is another's. */
export function admit(name: string, isSignedIn: boolean): void {
  // Behind a proxy that signs people in, the person may change under an open page.
  if (person && person !== name) location.reload();
  person ??= name;
  if (!isSignedIn || lastSignedIn.get() === name) return;
  if (lastSignedIn.get()) location.hash = "";
  lastSignedIn.set(name);
  for (const key of Object.keys(sessionStorage))
    if (key.startsWith(OWN) && !key.startsWith(shelfOf(name))) sessionStorage.removeItem(key);
}

export function forgetPerson(): void {
  person = undefined;
  sessionStorage.clear();
}
