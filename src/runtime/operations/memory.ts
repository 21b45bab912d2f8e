import type { Memory } from "../../core/agent/memory.ts";
import { messageOf, TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import type { Json } from "../../core/json.ts";
import { ignore } from "../../core/waiting.ts";
import type { TaskParts } from "./task.ts";

const MAX_KEY_CHARS = 256;
const MAX_VALUE_BYTES = 64 * 1024;

function invalid(method: string, given: string, hint: string): TeamError {
  return new TeamError("memory_invalid", `task.memory.${method} was given ${given}.`, { hint });
}

function checkKey(method: string, key: unknown): void {
  const hint = `A key is text of 1 to ${MAX_KEY_CHARS} characters.`;
  if (typeof key !== "string") throw invalid(method, `a key of the type ${typeof key}`, hint);
  const chars = [...key].length;
  if (chars > MAX_KEY_CHARS || (chars === 0 && method !== "list"))
    throw invalid(method, `a key of ${chars} characters`, hint);
  // The store would keep it as U+FFFD, and so make one key of several.
  if (/\p{Surrogate}/u.test(key)) throw invalid(method, "a key with half of a surrogate pair", hint);
}

function jsonOf(value: unknown): string {
  const hint = "A value is JSON. To forget a key, use task.memory.delete.";
  let json: string | undefined;
  try {
    json = JSON.stringify(value);
  } catch (error) {
    throw invalid("set", `a value that is not JSON (${messageOf(error).split("\n")[0]})`, hint);
  }
  if (json === undefined) throw invalid("set", `a value of the type ${typeof value}`, hint);
  const bytes = Buffer.byteLength(json);
  if (bytes <= MAX_VALUE_BYTES) return json;
  throw invalid("set", `a value of ${bytes} bytes`, `A value has at most ${MAX_VALUE_BYTES} bytes as JSON. Split it.`);
}

export function memoryOf({ env, attempt, journal }: TaskParts): Memory {
  const { memories, seals, redact } = env;
  /** The journal turns a seal back into its secret. What a seal misses, as a secret in base64, is masked for good. */
  const hidden = <T>(json: string): T => redact({ data: seals.seal(json) }).data as T;

  function storedKey(method: string, key: string): string {
    checkKey(method, key);
    return hidden(JSON.stringify(key));
  }

  async function read<Result>(
    method: "get" | "list",
    key: string,
    find: (stored: string) => Promise<Result>,
  ): Promise<Result> {
    const name = storedKey(method, key);
    return journal.run({
      kind: `memory.${method}`,
      name,
      identity: env.currentNode?.()?.id,
      perform: () => find(name),
      restore: (found) => found,
    });
  }

  /** The value is no part of the operation's name, so one that holds the time does not derail a replay. */
  async function write(method: "set" | "delete", key: string, value?: Json): Promise<void> {
    const name = storedKey(method, key);
    const json = method === "set" ? JSON.stringify(hidden(jsonOf(value))) : undefined;
    const digest = derivedId(json);
    return journal.run({
      kind: `memory.${method}`,
      name,
      identity: env.currentNode?.()?.id,
      // A new try may have come to another value, unless it only goes on after a divergence and has learnt nothing.
      fits: ({ outcome, resumed }) => outcome?.value === digest || (!!resumed && !attempt.recording.hasNews),
      async perform({ key: operation }) {
        const { id: taskId } = attempt.view.identity;
        const { origin = taskId } = attempt.submission;
        const replaced = attempt.recording.earlier.get(operation)?.outcome;
        // A write that was cut off before it was journalled is not made again over what others have written since.
        await memories.write(attempt.person, name, json, { id: derivedId(origin, operation, replaced), taskId });
        return digest;
      },
      restore: ignore,
    });
  }

  return {
    get: <Value extends Json>(key: string) =>
      read("get", key, (stored) => memories.get(attempt.person, stored) as Promise<Value | undefined>),
    list: (prefix = "") => read("list", prefix, (stored) => memories.list(attempt.person, stored)),
    set: (key, value) => write("set", key, value),
    delete: (key) => write("delete", key),
  };
}
