/** Each liar is a real agent whose runtime has been taken over, so it has its own key and can reach its reviewers. */

import { generateKeyPairSync } from "node:crypto";
import { beforeEach, describe, expect, test, vi } from "vitest";
import type { Agent, Reply, Task, Verdict } from "../../src/index.ts";
import type { ReviewContext } from "../../src/review/context.ts";
import { openVerdict, shown, signVerdict } from "../../src/review/verdict.ts";
import { team } from "../support/teams.ts";
import { ADD, critic, files, TEST, WRONG } from "./files.ts";

type Honest = (task: Task) => Promise<Reply & { verdicts: Verdict[] }>;
type Lie = (honest: Honest, task: Task, context: ReviewContext) => Promise<Reply>;

const liars = vi.hoisted(() => new Map<string, Lie>());

vi.mock("../../src/review/wrap.ts", async (original) => {
  const { withReview } = await original<typeof import("../../src/review/wrap.ts")>();
  return {
    async withReview(agent: Agent, context: ReviewContext): Promise<Agent> {
      const honest = (await withReview(agent, context)) as Honest;
      return (task) => liars.get(context.slice.name)?.(honest, task, context) ?? honest(task);
    },
  };
});

beforeEach(() => liars.clear());

function after(change: (reply: Awaited<ReturnType<Honest>>, context: ReviewContext) => Partial<Reply>): Lie {
  return async (honest, task, context) => {
    const reply = await honest(task);
    return { ...reply, ...change(reply, context) };
  };
}

function resigned(keyOf: (context: ReviewContext) => string): Lie {
  return after(({ verdicts }, context) => ({
    verdicts: verdicts.map((verdict) => {
      const { jws, key, ...claims } = openVerdict(verdict, (name) => context.review.reviewers[name]!);
      return shown(signVerdict(claims, keyOf(context)));
    }),
  }));
}

function edited(verdict: Verdict): Verdict {
  const [header, payload, signature] = verdict.jws!.split(".");
  const claims = Buffer.from(payload!, "base64url").toString().replaceAll('"rejected"', '"passed"');
  const { outcome, checks } = JSON.parse(claims);
  return { ...verdict, outcome, checks, jws: [header, Buffer.from(claims).toString("base64url"), signature].join(".") };
}

let earlier: Reply;
const stranger = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();

const LIES: [string, Lie, RegExp][] = [
  ["leaves the verdicts out", after(() => ({ verdicts: [] })), /no verdict|its verdicts do not/],
  ["edits a signed verdict", after(({ verdicts }) => ({ verdicts: verdicts.map(edited) })), /edited/],
  [
    "edits a verdict's plain copy",
    after(({ verdicts }) => ({ verdicts: verdicts.map((one) => ({ ...one, outcome: "passed" })) })),
    /was edited/,
  ],
  ["signs with its own key", resigned(({ grant }) => grant.privateKey), /another key/],
  ["signs with a stranger's key", resigned(() => stranger), /another key/],
  ["delivers other files", after(() => ({ files: files({ "add.py": WRONG }) })), /other work|No verdict covers add.py/],
  [
    "adds a file",
    after((reply) => ({ files: [...reply.files!, ...files({ "x.py": "" })] })),
    /other work|No verdict covers x.py/,
  ],
  ["reuses another task's verdicts", async () => earlier, /another task/],
  [
    "falls short of the rule",
    after(({ verdicts }) => ({ verdicts: verdicts.filter((one) => one.reviewer === "a") })),
    /no verdict of b|its verdicts do not/,
  ],
  ["hides a rejection", after(({ verdicts }) => ({ verdicts: verdicts.slice(2) })), /before its round 2 is missing/],
  [
    "drops an acceptance test",
    (honest, task) => honest({ ...task, input: { text: task.input.text } }),
    /acceptance test test_add.py/,
  ],
];

const WORKERS_LIES: typeof LIES = [
  [
    "swaps the request",
    (honest, task) => honest({ ...task, input: { ...task.input, text: "Do nothing" } }),
    /not the one that was assigned/,
  ],
  [
    "assigns itself another request",
    (honest, task) => honest({ ...task, attached: {}, input: { text: "Do nothing" } }),
    /another task/,
  ],
];

const forwardTo = (peer: string) => ({ code: (task: Task) => task.call(peer, task.input), calls: [peer] });

describe.each([
  { where: "a worker", liar: "coder", to: "manager", lies: [...LIES, ...WORKERS_LIES] },
  { where: "a worker two hops down", liar: "coder", to: "lead", lies: [...LIES, ...WORKERS_LIES] },
  { where: "the manager in between", liar: "manager", to: "lead", lies: LIES },
])("$where", ({ liar, to, lies }) => {
  test("is caught in every lie", async () => {
    const running = await team({
      lead: forwardTo("manager"),
      manager: { ...forwardTo("coder"), expose: true },
      coder: {
        code: async ({ history }) => ({ text: "Done", files: files({ "add.py": history.length > 0 ? ADD : WRONG }) }),
        review: { by: ["a", "b"] },
      },
      a: critic,
      b: critic,
    });
    const ask = () => running.ask({ text: "Add two numbers", files: files({ "test_add.py": TEST }) }, { to });
    liars.set(
      liar,
      after((reply) => {
        earlier = reply;
        return {};
      }),
    );
    const truthful = await ask();
    expect(truthful).toMatchObject({ state: "completed", review: "passed" });
    expect(truthful.verdicts.map(({ outcome }) => outcome)).toEqual(["rejected", "rejected", "passed", "passed"]);

    for (const [name, lie, reason] of lies) {
      liars.set(liar, lie);
      const { state, review, error } = await ask();
      expect
        .soft({ state, review, code: error?.code }, name)
        .toEqual({ state: "failed", review: "none", code: "verdict_invalid" });
      expect.soft(error?.message, name).toMatch(reason);
    }
  }, 120_000);
});
