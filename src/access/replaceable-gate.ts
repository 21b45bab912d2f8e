import { hasCode } from "../core/errors.ts";
import type { Caller } from "../core/task/owner.ts";
import type { RequestCredentials } from "./clients.ts";
import type { Gate } from "./gate.ts";

/** A gate that another can take the place of. Clients whom that one would not let in lose their open answers. */
export function replaceableGate(first: Gate): { gate: Gate; replaceGate(next: Gate): Promise<void> } {
  const open = new Map<RequestCredentials, Caller>();
  let current = first;

  async function admit(credentials: RequestCredentials): Promise<Caller> {
    const asked = current;
    const caller = await asked.admit(credentials);
    if (asked !== current) return admit(credentials);
    if (caller.kind === "client" && credentials.response?.destroyed === false) {
      open.set(credentials, caller);
      credentials.response.once("close", () => open.delete(credentials));
    }
    return caller;
  }

  async function recheck([credentials, { person }]: [RequestCredentials, Caller]): Promise<void> {
    const isWithdrawn = await current.admit(credentials).then(
      (caller) => caller.person !== person,
      (error: unknown) => hasCode(error, "unauthenticated", "forbidden"),
    );
    if (isWithdrawn) credentials.response?.destroy();
  }

  const gate = { ...first, admit };
  return {
    gate,
    async replaceGate(next) {
      current = next;
      Object.assign(gate, next, { admit });
      await Promise.all([...open].map(recheck));
    },
  };
}
