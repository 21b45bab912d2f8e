import type { Task, UntypedCall } from "../../core/agent/agent.ts";

/** The task with another `call`. Its properties are copied unread, since `signal` is made only when it is first asked for. */
export function withCall(task: Task, call: UntypedCall): Task {
  return Object.assign(Object.defineProperties({} as Task, Object.getOwnPropertyDescriptors(task)), { call });
}
