/** Generated agents. A program is data, which one agent's function carries out against a world that notes effects. */

import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { defineTool, type Prompt, type Task, TeamError } from "../../src/index.ts";

export type Program =
  | { kind: "step" | "tools" | "unkeyed" | "flaky" | "caught" | "pause" | "ask" | "fail"; ms: number }
  | { kind: "race"; calls: boolean }
  | { kind: "call"; body: Program }
  | { kind: "finally"; body: Program }
  | { kind: "sequence" | "all"; parts: Program[] };

export interface World {
  /** Never resolves in a process that has been cut. */
  effect(name: string, key: string): Promise<void>;
  runsOf(name: string): number;
  /** Changes with each restart, and with it the winner that a race would have. */
  generation: number;
}

const leaf = (...kinds: Extract<Program, { ms: number }>["kind"][]) =>
  fc.record({ kind: fc.constantFrom(...kinds), ms: fc.constantFrom(0, 0, 3, 25) });

function tree(depth: number): fc.Arbitrary<Program> {
  const leaves = fc.oneof(
    { weight: 8, arbitrary: leaf("step", "step", "tools", "unkeyed", "flaky", "caught", "pause", "ask") },
    { weight: 1, arbitrary: fc.record({ kind: fc.constant("race" as const), calls: fc.boolean() }) },
  );
  if (depth === 0) return leaves;
  const body = tree(depth - 1);
  const parts = fc.array(body, { minLength: 2, maxLength: 3 });
  return fc.oneof(
    leaves,
    fc.record({ kind: fc.constantFrom("call" as const, "finally" as const), body }),
    fc.record({ kind: fc.constantFrom("sequence" as const, "all" as const), parts }),
  );
}

const flakyIn = (program: Program) => JSON.stringify(program).split('"flaky"').length - 1;

/** Each passing failure costs a pause that doubles, so a program has at most two. */
export const programs: fc.Arbitrary<Program> = fc
  .tuple(tree(3), tree(2), leaf("step", "step", "step", "fail"))
  .map((parts): Program => ({ kind: "sequence", parts }))
  .filter((program) => flakyIn(program) <= 2);

/** A model that calls two tools at once, then a third, and then says what they gave. */
export function modelReply({ messages = [] }: Prompt) {
  const results = messages.flatMap(({ role, text }) => (role === "tool" ? text : []));
  const next = { 0: ["a", "b"], 2: ["c"] }[results.length] ?? [];
  const toolCalls = next
    .map((part) => `${messages[0]!.text}.${part}`)
    .map((as) => ({ id: as, name: "work", input: { as } }));
  return { text: next.length > 0 ? "" : results.join(" "), toolCalls, truncated: false };
}

/** `name` is the place in the program, which names each step, call and question. */
export async function perform(program: Program, name: string, task: Task, world: World): Promise<string> {
  const inner = (part: Program, suffix: string | number) => perform(part, `${name}.${suffix}`, task, world);
  const call = async (body: Program, as: string) =>
    (await task.call("worker", { text: task.input.text, data: { program: body, name: as } })).text;
  const step = (as: string, ms: number, after = () => {}, idempotent = true) =>
    task.step(
      as,
      async ({ idempotencyKey }) => {
        await world.effect(as, idempotencyKey);
        if (ms > 0) await sleep(ms);
        after();
        return as;
      },
      { idempotent },
    );
  const refuse = () => {
    throw new TeamError("refused", `${name} is refused.`);
  };

  switch (program.kind) {
    case "step":
      return step(name, program.ms);
    case "unkeyed":
      return step(`${name}!`, program.ms, undefined, false).catch((error) =>
        error.code === "outcome_unknown" ? `${name}!` : Promise.reject(error),
      );
    case "tools": {
      const work = defineTool({
        ...{ name: "work", description: "", input: { type: "object" } },
        async run({ as }, { idempotencyKey }) {
          await world.effect(String(as), idempotencyKey);
          await sleep(program.ms);
          return as;
        },
      });
      return (await task.generate({ text: name, tools: [work] })).text;
    }
    case "flaky":
      return step(name, program.ms, () => {
        if (world.runsOf(name) === 1) throw new TeamError("busy", "Not now.", { transient: true });
      });
    case "fail":
      return step(name, program.ms, refuse);
    case "caught":
      return step(name, program.ms, refuse).catch((error) =>
        error.code === "refused" ? inner({ kind: "step", ms: 0 }, "instead") : Promise.reject(error),
      );
    case "pause":
      await sleep(program.ms * (1 + (world.generation % 2) * 3));
      return step(name, 0);
    case "ask":
      return (await task.ask(name)).text;
    case "race": {
      const runners = ["left", "right"].map((side, index) => {
        const [as, ms] = [`${name}?${side}`, (index + world.generation) % 2 ? 0 : 30];
        return program.calls
          ? task
              .call("worker", { text: task.input.text, data: { program: { kind: "step", ms }, name: as } }, { key: as })
              .then(({ text }) => text)
          : step(as, ms);
      });
      await step(`${await Promise.race(runners)}-won`, 0);
      return name;
    }
    case "call":
      return call(program.body, `${name}.callee`);
    case "finally":
      try {
        return await inner(program.body, "try");
      } finally {
        await step(`${name}.finally`, 0);
      }
    case "all":
      return (await Promise.all(program.parts.map(inner))).join(" ");
    case "sequence": {
      const results: string[] = [];
      for (const [index, part] of program.parts.entries()) results.push(await inner(part, index));
      return results.join(" ");
    }
  }
}
