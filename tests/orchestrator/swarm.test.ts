import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { type Agent, handoff, handoffContext, handoffTargets } from "../../src/index.ts";
import { type TestTeam, testTeam } from "../../src/testing.ts";
import { folder, team, teamFile } from "../support/teams.ts";
import { card, file, lead, names, notes, spy } from "./workers.ts";

const passTo =
  (peer: string): Agent =>
  (task) =>
    handoff(task, peer, { reason: "not mine" });

describe("handoff", () => {
  test("carries the files and the conversation, and shows in the timeline", async () => {
    const c = spy("mine");
    const a: Agent = async (task) => (task.history.length === 0 ? "noted" : passTo("b")(task));
    const swarm = await team({
      a: { code: a, calls: ["b"] },
      b: { code: passTo("c"), calls: ["c"] },
      c: { code: c, calls: ["b"] },
    });
    const { run } = await swarm.ask("My order is 7");
    const result = await swarm.ask({ text: "Refund it", files: [file("receipt.txt")] }, { continue: run });
    expect(result).toMatchObject({ text: "mine", agents: ["a", "b", "c"] });
    expect((await notes(swarm, result.run, "handoff")).map(({ to }) => to)).toEqual(["b", "c"]);
    expect(names(c.tasks[0]?.input.files)).toEqual(["receipt.txt"]);
    expect(c.tasks.map(handoffContext)).toMatchObject([{ turns: [{ asked: "My order is 7", answered: "noted" }] }]);
    expect(c.tasks.map(handoffTargets)).toEqual([[]]);
  });

  test.each([
    [0, "handoff_loop"],
    [1, "budget_exceeded"],
  ])("going round with a depth limit of %i ends in %s", async (depth, code) => {
    const members = { a: { code: passTo("b"), calls: ["b"] }, b: { code: passTo("a"), calls: ["a"] } };
    expect((await (await team(members, { limits: { depth } })).ask("Go")).error?.code).toBe(code);
  });

  test("the template shows a handoff and a vote with no model", async () => {
    const swarm = await testTeam("examples/swarm/team.yaml");
    onTestFinished(() => swarm.stop());
    const result = await swarm.ask("Is 561 a prime number?");
    expect(result).toMatchObject({
      text: "561 is not a prime number.",
      warnings: ["fermat dissents: 561 is a prime number."],
    });
    expect(await notes(swarm, result.run, "handoff")).toMatchObject([{ to: "primes" }]);
    expect(await swarm.ask("7,919는 소수인가요?")).toMatchObject({ text: "7919: 소수입니다.", warnings: [] });
    expect((await swarm.ask("Tell me a story")).error?.code).toBe("no_model");
  });
});

describe("registration", () => {
  const token = "registry-secret";
  const local = { allow_private: ["127.0.0.1"] };
  const weather = { code: spy("sunny"), ...card("Forecasts the weather", ["weather"]) };
  const members = (ttl = "1m") => ({
    lead: lead(["general", "absent"], { fallback: ["general"], registry: { token, ttl } }),
    general: { role: "assistant", description: "Does the rest" },
    absent: { role: "assistant", enabled_if: "UNSET" },
  });
  const taker = async (office: TestTeam) => (await office.ask("Weather in Busan?")).agents.at(-1);

  async function put(office: TestTeam, name: string, body: unknown, secret = token): Promise<[number, string]> {
    const headers = { authorization: `Bearer ${secret}` };
    const response = await fetch(`${office.url()}/registry/${name}`, {
      method: "PUT",
      headers,
      body: JSON.stringify(body),
    });
    return [response.status, await response.text()];
  }

  test("an agent joins through its team file, is called with its client's token, and leaves", async () => {
    const office = await team(members(), local);
    expect(await taker(office)).toBe("general");
    const register = { url: office.url(), token, client_token: "client-secret" };
    const other = await team(
      { weather: { ...weather, register } },
      { clients: { office: { token: "client-secret" } } },
    );
    await vi.waitFor(async () => expect((await office.ask("Weather in Busan?")).text).toBe("sunny"), 15_000);
    await other.stop();
    expect(await taker(office)).toBe("general");
  });

  test("a silent agent drops out of routing, but finishes what it has", async () => {
    const office = await team(members("2s"), local);
    const other = await team({ weather: { ...weather, code: (task) => task.ask("Which day?") } });
    const waiting = await vi.waitFor(async () => {
      await put(office, "weather", { url: other.url() });
      const result = await office.ask("Weather in Busan?");
      expect(result.state).toBe("input-required");
      return result;
    }, 15_000);
    await vi.waitFor(async () => expect(await taker(office)).toBe("general"), { timeout: 15_000, interval: 500 });
    expect((await office.ask("Monday", { continue: waiting.run })).text).toBe("Monday");
  });

  test("processes that share a store share their registrations", async () => {
    const dir = folder({ "team.yaml": teamFile(members(), local) });
    const start = async () => {
      const replica = await testTeam(join(dir, "team.yaml"), {}, { stateDir: join(dir, "state") });
      onTestFinished(() => replica.stop());
      return replica;
    };
    const [one, two, other] = [await start(), await start(), await team({ weather })];
    await put(one, "weather", { url: other.url() });
    expect(await taker(two)).toBe("weather");
  });

  test("is refused with its cause", async () => {
    const [office, closed, other] = [await team(members(), local), await team(members()), await team({ weather })];
    const url = other.url();
    expect(await put(office, "weather", { url }, "wrong")).toEqual([401, expect.stringContaining("registry's token")]);
    for (const name of ["general", "GENERAL", "lead", "absent"]) {
      expect(await put(office, name, { url })).toEqual([403, expect.stringContaining("team file declares")]);
    }
    expect(await put(office, "a%20b", { url })).toEqual([400, expect.stringContaining("Expected a name")]);
    expect(await put(office, "weather", { address: url })).toEqual([400, expect.stringContaining("url")]);
    expect(await put(closed, "weather", { url })).toEqual([400, expect.stringContaining("allow_private")]);
    expect((await put(other, "weather", { url }))[0]).toBe(404);
    expect(await taker(office)).toBe("general");
    expect(await put(office, "weather", { url })).toEqual([200, '{"name":"weather","ttlMs":60000}']);
    expect(await put(office, "weather", { url: closed.url() })).toEqual([
      403,
      expect.stringContaining("Another agent"),
    ]);
  });
});
