import { once } from "node:events";
import { describe, expect, test, vi } from "vitest";
import { type Agent, TeamError } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing.ts";
import { team } from "../support/teams.ts";
import { file, lead, names, notes, plan, spy } from "./workers.ts";

const broken: Agent = async () => {
  throw new TeamError("out_of_order", "Out of order.");
};
const endless = (): ReturnType<typeof spy> => spy(async ({ signal }) => void (await once(signal, "abort")));
const all = (combine: string, settings: object = {}) =>
  lead(["a", "b", "c"], { dispatch: "all", combine, ...settings });

const good = {
  text: "Done",
  files: [file("page.html", "<!doctype html>\r\n<html lang=en><title>é</title><p>Hi</p></html>")],
};
const bad = { text: "Done", files: [file("page.html", "<div><p>Hi</span>")] };
const reviewed = (code: Agent) => ({ code, review: { by: ["critic"], reworks: 0 } });
const critic = { role: "reviewer", checks: ["syntax"] };

describe("first", () => {
  test("takes the first result that passed review, and cancels the rest", async () => {
    const [a, c] = [spy(bad), endless()];
    const b: Agent = () => vi.waitUntil(() => a.tasks.length * c.tasks.length, 15_000).then(() => good);
    const members = { a: reviewed(a), b: reviewed(b), c: reviewed(c), quick: spy("unreviewed"), critic };
    const dev = await team({ lead: all("first", { calls: ["quick", "a", "b", "c"] }), ...members });
    const result = await dev.ask("A page");
    expect(result.review).toBe("passed");
    expect(await dev.files(result.run)).toEqual(good.files);
    await vi.waitUntil(() => c.tasks[0]?.signal.aborted, 15_000);
  });

  test("with no reviews, takes the first answer", async () => {
    const dev = await team({ lead: all("first"), a: broken, b: endless(), c: spy("C") });
    expect((await dev.ask("Go")).text).toBe("C");
  });

  test("with every draft rejected, keeps one and its verdicts", async () => {
    const dev = await team({ lead: all("first"), a: broken, b: reviewed(spy(bad)), c: reviewed(spy(bad)), critic });
    const result = await dev.ask("A page");
    expect(result).toMatchObject({
      review: "rejected",
      error: { code: "review_rejected" },
      files: [{ name: "page.html" }],
    });
    expect(result.verdicts).toHaveLength(2);
  });
});

test("merge keeps clashing files apart, still covered by their verdicts, and says who failed", async () => {
  const other = { text: "Mine", files: [file("page.html", `${good.files[0]?.bytes}\n`)] };
  const dev = await team({ lead: all("merge"), a: reviewed(spy(good)), b: reviewed(spy(other)), c: broken, critic });
  const result = await dev.ask("A page");
  expect(result).toMatchObject({ review: "passed", text: expect.stringContaining("- c: Out of order.") });
  expect(names(result.files)).toEqual(["a/page.html", "b/page.html"]);
});

describe("vote", () => {
  test("reports dissent", async () => {
    const panel = await team({ lead: all("vote"), a: spy("-5"), b: spy("5."), c: spy(" 5\n") });
    const result = await panel.ask("Go");
    expect(result).toMatchObject({ text: "5.", warnings: ["a dissents: -5"] });
    expect(await notes(panel, result.run, "vote")).toMatchObject([{ winner: "5.", agreed: ["b", "c"], quorum: 2 }]);
  });

  test.each([
    ["failures do not lower the quorum", {}, [spy("yes"), broken, broken]],
    ["finding nothing is no vote", {}, [spy("yes"), ...Array(2).fill(spy({ text: "?", basis: "none" }))]],
    ["a tie has no winner", { quorum: 1 }, [spy("yes"), spy("no"), broken]],
    ["a higher quorum holds", { quorum: 3 }, [spy("yes"), spy("yes"), spy("no")]],
  ])("%s", async (_, settings, [a, b, c]) => {
    const result = await (await team({ lead: all("vote", settings), a, b, c })).ask("Go");
    expect(result).toMatchObject({ error: { code: "no_quorum" }, text: expect.stringContaining("yes") });
  });

  test("a model says which answers agree, and cannot add votes", async () => {
    const model = scriptedModel([
      {
        data: {
          groups: [
            [0, 0, 0, 9],
            [1, 2],
          ],
        },
      },
    ]);
    const panel = await team(
      { lead: all("vote"), a: spy("Busan"), b: spy("Seoul"), c: spy("It is Seoul") },
      {},
      { model },
    );
    expect(await panel.ask("Capital?")).toMatchObject({ text: "Seoul", warnings: ["a dissents: Busan"] });
  });
});

describe("requirements", () => {
  test("reach the worker as a list, and a rejection feeds the new plan", async () => {
    const a = spy(async (task) => (task.history.length === 0 ? bad : good));
    const model = scriptedModel([{ data: { requirements: ["Greets", "Is valid"] } }, plan(["again", "a"])]);
    const dev = await team(
      { lead: lead(["a"], { requirements: true }), a: reviewed(a), critic },
      {},
      { model: { lead: model } },
    );
    const result = await dev.ask("A page");
    expect(result.state).toBe("completed");
    expect(result.verdicts.map(({ outcome }) => outcome === "rejected")).toEqual([true, false]);
    expect(model.prompts[1]?.text).toContain("was rejected");
    expect(a.tasks.map(({ attached }) => attached.requirements)).toEqual(Array(2).fill(["Greets", "Is valid"]));
    expect(a.tasks[1]?.input).toMatchObject({ text: expect.stringContaining("2. Is valid"), files: bad.files });
  });

  test("with no model are the request's own list, and a rejected draft is kept and can be gone on with", async () => {
    const a = spy(bad);
    const dev = await team({ lead: lead(["a"], { requirements: true }), a: reviewed(a), critic });
    const result = await dev.ask("A page:\r\n1) greets\r\n\r\n - is valid");
    expect(a.tasks[0]?.attached.requirements).toEqual(["greets", "is valid"]);
    expect(result).toMatchObject({ review: "rejected", verdicts: [{ outcome: "rejected", verified: true }] });
    expect(await dev.files(result.run)).toEqual(bad.files);
    await dev.ask("close the tag", { continue: result.run });
    expect(a.tasks[1]?.input.files).toEqual(bad.files);
  });
});
