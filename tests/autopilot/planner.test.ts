import { expect, test } from "vitest";
import { type Agent, TeamError } from "../../src/index.ts";
import { team } from "../support/teams.ts";
import { list, planned, planner, states, titleOf } from "./crew.ts";

const pilot = { role: "autopilot", calls: ["worker", "other"] };
const other: Agent = async () => "Done elsewhere";

test("a model plans a goal, and after a failure retries, splits, plans again or gives up", async () => {
  const sent: string[] = [];
  const requirements: unknown[] = [];
  const worker: Agent = async (task) => {
    sent.push(task.input.text);
    requirements.push(task.attached.requirements);
    const isReady = titleOf(task) === "early" && sent.some((text) => text.startsWith("prepare"));
    if (/^(big|early|hopeless|misplaced)/.test(titleOf(task)) && !isReady)
      throw new TeamError("no", `Too ${titleOf(task)}.`);
    return task.input.text.includes("Sign it") ? "Signed" : "Unsigned";
  };
  const recoveries: Record<string, object> = {
    letter: { next: "retry", advice: "Sign it." },
    big: { next: "split", items: [planned(8, "half"), planned(9, "rest", { needs: [8, 3] })] },
    early: { next: "replan", items: [planned(10, "prepare")], drop: [7] },
    hopeless: { next: "give_up" },
    misplaced: { next: "retry", agent: "other" },
  };
  const titles = ["letter", "big", "sum up", "early", "hopeless", "misplaced", "needless"];
  const extras: Record<string, object> = { letter: { doneWhen: ["It is signed"] }, "sum up": { needs: [2, 99] } };
  const model = planner({
    plan: ({ message }) => ({
      items: message ? [planned(1, "letter")] : titles.map((title, index) => planned(index + 1, title, extras[title])),
    }),
    judge: ({ item, result }) => ({ done: item.title !== "letter" || result.text === "Signed", reason: "Not signed." }),
    recover: ({ item, error }) => ({ cause: `Because: ${error.message}`, ...recoveries[item.title] }),
  });
  const { ask } = await team({ pilot, worker, other }, {}, { model: { pilot: model } });
  const result = await ask("Close the year");
  expect(states(result)).toEqual([
    ...["letter: done 2", "big: done 1", "sum up: done 1", "early: done 2", "hopeless: failed 1"],
    ...["misplaced: done 2", "needless: not_started 0", "half: done 1", "rest: done 1", "prepare: done 1"],
  ]);
  expect(sent.map((text) => text.split("\n")[0]).join()).toBe(
    "letter,letter,big,half,rest,sum up,early,prepare,early,hopeless,misplaced",
  );
  expect(sent[1]).toBe(
    "letter\n\nDone when:\n- It is signed\n\nAbout the last attempt:\nSign it.\n\nDo only this item. It is part of:\nClose the year",
  );
  expect(requirements[0]).toEqual(["It is signed"]);
  expect(result.text).toContain("#5 hopeless: Because: Too hopeless.");

  sent.length = 0;
  await ask("Go on.", { continue: result.run });
  expect(sent.map((text) => text.split("\n")[0])).toEqual(["hopeless"]);
});

test("a verdict decides where there is one, and no model is asked to judge", async () => {
  const judged: string[] = [];
  const model = planner({
    brief: ({ items }) => ({
      items: items.map(({ id }: any) => ({ id, agent: id === 3 ? "other" : "worker", doneWhen: [] })),
    }),
    judge: ({ item }) => ({ done: judged.push(item.title) > 0, reason: "" }),
    recover: () => ({ cause: "It does not parse.", next: "give_up" }),
  });
  const worker: Agent = async (task) => ({
    text: "Here",
    files: [
      { name: "a.js", mediaType: "text/javascript", bytes: Buffer.from(titleOf(task) === "good" ? "1;" : "1 +") },
    ],
  });
  const { ask } = await team(
    {
      pilot,
      other,
      worker: { code: worker, review: { by: "critic", reworks: 0 } },
      critic: { role: "reviewer", checks: ["syntax"] },
    },
    {},
    { model: { pilot: model } },
  );
  const result = await ask(list("good", "bad", "plain"));
  expect(states(result)).toEqual(["good: done 1", "bad: failed 1", "plain: done 1"]);
  expect(judged).toEqual(["plain"]);
  expect(result.verdicts.map(({ outcome, verified }) => [outcome, verified])).toEqual([
    ["passed", true],
    ["rejected", true],
  ]);
  expect(result.files.map(({ name }) => name)).toEqual(["item-1/a.js"]);
});

test("the rules take over from a model whose answers are of no use", async () => {
  const { ask } = await team({ pilot, worker: other, other }, {}, { model: { pilot: planner({ judge: () => null }) } });
  const result = await ask("Tidy up\nand be quick");
  expect(states(result)).toEqual(["Tidy up: done 1"]);
  expect(result.text).toContain("Done elsewhere; It has not been compared with what would count as done.");
});

test("an item that a model finds done still says what was denied", async () => {
  const worker: Agent = (task) => task.act({ name: "wipe" }, async () => "Wiped").catch(() => "All set.");
  const { ask } = await team(
    { pilot, worker, other },
    { policy: "./policy.yaml" },
    { model: { pilot: planner({}) }, files: { "policy.yaml": "default: deny" } },
  );
  expect((await ask(list("Wipe"))).text).toContain("All set. The team's policy does not allow worker to do: wipe.");
});

test("neither a prompt nor a note grows with the list", async () => {
  const model = planner({
    judge: () => ({ done: false, reason: "No." }),
    recover: () => ({ cause: "No.", next: "give_up" }),
  });
  const running = await team(
    { pilot: { ...pilot, stop: { items: 2 } }, worker: other, other },
    {},
    { model: { pilot: model } },
  );
  async function sizes(count: number): Promise<number[]> {
    const before = model.prompts.length;
    const { run } = await running.ask(list(...Array.from({ length: count }, (_, index) => `Item ${1000 + index}`)));
    const notes = (await running.timeline(run)).filter((entry) => entry.type === "note").slice(2);
    return [...model.prompts.slice(before), ...notes.map(({ data }) => data)].map(
      (sent) => JSON.stringify(sent).length,
    );
  }
  expect(await sizes(9000)).toEqual((await sizes(1000)).map((size) => expect.closeTo(size, -1)));
});

test("a model that only plans what can never start is not asked again", async () => {
  const model = planner({
    plan: ({ nextId }) => ({ items: [planned(nextId, `job ${nextId}`, { needs: [1] })], more: true }),
  });
  const worker: Agent = async () => Promise.reject(new TeamError("policy_denied", "No."));
  const { ask } = await team({ pilot, worker, other }, {}, { model: { pilot: model } });
  expect(states(await ask("Deploy"))).toEqual(["job 1: failed 1", "job 2: not_started 0"]);
});
