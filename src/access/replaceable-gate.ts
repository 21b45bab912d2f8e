import { hasCode } from "../core/errors.ts";
import type { Caller } from "../core/task/owner.ts";
import type { RequestCredentials } from "./clients.ts";
import type { Gate } from "./gate.ts";

type Admitted = [RequestCredentials, Caller];
type Seat = { admitted: Admitted | undefined };

/** A gate that another can take the place of. Clients whom that one would not let in lose their open answers. */
export function replaceableGate(first: Gate): { gate: Gate; replaceGate(next: Gate): Promise<void> } {
  const open = new Set<Seat>();
  let current = first;

  async function admit(credentials: RequestCredentials): Promise<Caller> {
    const asked = current;
    const caller = await asked.admit(credentials);
    if (asked !== current) return admit(credentials);
    if (caller.kind === "client" && credentials.response?.destroyed === false) {
      const seat: Seat = { admitted: [credentials, caller] };
      open.add(seat);
      credentials.response.once("close", () => {
        // A Set's outgrown tables keep their entries until a full collection, and would keep the whole request.
        seat.admitted = undefined;
        open.delete(seat);
      });
    }
    return caller;
  }

  async function recheck([credentials, { person }]: Admitted): Promise<void> {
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
      await Promise.all([...open].map(({ admitted }) => admitted && recheck(admitted)));
    },
  };
}
