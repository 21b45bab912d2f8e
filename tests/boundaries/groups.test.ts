import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { type Agent, defineTool, embedTeam, type Task } from "../../src/index.ts";
import { scriptedModel, type TestTeam } from "../../src/testing.ts";
import { issuer } from "../support/issuer.ts";
import { localServer } from "../support/local-server.ts";
import { folder, rpc, team, teamFile, userMessage } from "../support/teams.ts";

const EXTENSION = "urn:a2a-team:v1";
const clients = {
  alice: { token: "alice-token", groups: ["staff"], admin: true },
  bob: { token: "bob-token", groups: ["staff"] },
  carol: { token: "carol-token", groups: ["staff", "finance"] },
  dave: { token: "dave-token", admin: true },
};
const as = (name: string) => ({ authorization: `Bearer ${name}-token` });
const relay = (to: string) => ({ code: (task: Task) => task.call(to, task.input), calls: [to] });
const refund: Agent = async (task) => String(await task.approve("refund", { sum: 5 }, { by: "staff", timeout: "2d" }));

async function decide(url: string, id: string, headers: object, approved: unknown = true): Promise<any> {
  const request = { method: "POST", headers: { ...headers }, body: JSON.stringify({ approved }) };
  const response = await fetch(`${url}/approvals/${id}`, request);
  return { status: response.status, ...((await response.json()) as object) };
}

async function firstFor(running: TestTeam, approver: string): Promise<string> {
  return (await running.approvals({ as: approver }))[0]!.id;
}

describe("groups", () => {
  test("travel two hops, past a pause and into a retry, and no message can claim one", async () => {
    let fails = true;
    const middle: Agent = async (task) => task.sleep("1d").then(() => task.call("leaf", "go"));
    const leaf: Agent = async (task) => (fails ? task.reject("Not yet.") : task.groups.join());
    const running = await team({ top: relay("middle"), middle: { code: middle, calls: ["leaf"] }, leaf }, { clients });
    const send = async (name: string, data: object): Promise<string> => {
      const message = userMessage("go", { metadata: { [EXTENSION]: data } });
      const configuration = { returnImmediately: true };
      const { result } = await rpc(running.url(), "SendMessage", { message, configuration }, as(name));
      await running.advance("25h");
      return result.task.id;
    };
    const first = await send("carol", {});
    fails = false;
    expect((await running.result(await send("carol", { retryOf: first }))).text).toBe("staff,finance");
    expect((await running.result(await send("bob", { groups: ["finance"] }))).text).toBe("staff");
  });

  test("come from a claim that is a list, a text, a path or a name with dots", async () => {
    const { oidc, bearer } = await issuer();
    const via = (audience: string, groups_claim: string) => ({ oidc: { ...oidc, audience, groups_claim } });
    const people = { ...via("team", "groups"), groups: ["all"] };
    const running = await team(
      { top: relay("leaf"), leaf: async (task) => JSON.stringify(task.groups) },
      { clients: { people, nested: via("n", "realm.roles"), named: via("u", "https://example.com/groups") } },
    );
    const groupsOf = async (claims: object) => {
      const headers = await bearer({ sub: "kim", ...claims });
      const { result, error } = await rpc(running.url(), "SendMessage", { message: userMessage("go") }, headers);
      return error?.message ?? JSON.parse(result.task.artifacts[0].parts[0].text);
    };
    expect(await groupsOf({ groups: ["staff", 7, null] })).toEqual(["all", "staff", "7"]);
    expect(await groupsOf({ groups: "Domain Users" })).toEqual(["all", "Domain Users"]);
    expect(await groupsOf({})).toEqual(["all"]);
    expect(await groupsOf({ aud: "n", realm: { roles: ["hr"] }, groups: ["staff"] })).toEqual(["hr"]);
    expect(await groupsOf({ aud: "u", "https://example.com/groups": ["hr"] })).toEqual(["hr"]);
    const many = (length: number) => ({ groups: Array.from({ length }, () => crypto.randomUUID()) });
    expect(await groupsOf(many(200))).toHaveLength(201);
    expect(await groupsOf(many(250))).toContain("over 9000 bytes");
  });

  test("come from identify, whose people cannot be made to approve by a form", async () => {
    const file = teamFile({ desk: { run: "./unused.js" } }, { groups: ["staff"] });
    const embedded = embedTeam(join(folder({ "team.yaml": file }), "team.yaml"), { agents: { desk: refund } });
    onTestFinished(() => embedded.stop());
    const identify = (request: Request) => ({ name: request.headers.get("cookie")!, groups: ["staff"] });
    const url = await localServer(embedded.handler({ identify }));
    const params = { message: userMessage("go"), configuration: { returnImmediately: true } };
    await rpc(url, "SendMessage", params, { cookie: "kim" });
    const list = async () =>
      ((await (await fetch(`${url}/approvals`, { headers: { cookie: "lee" } })).json()) as any).approvals;
    await expect.poll(list).toMatchObject([{ person: "/kim" }]);
    const [{ id }] = await list();
    const json = { "content-type": "application/json" };
    expect((await decide(url, id, { cookie: "kim", ...json })).error.code).toBe("own_approval");
    expect((await decide(url, id, { cookie: "lee" })).error.code).toBe("content_type_not_supported");
    expect((await decide(url, id, { cookie: "lee", ...json })).approved).toBe(true);
  });

  test("that are unknown are an error, in the file and in code", async () => {
    const desk = { code: refund, approve: [{ action: "refund", by: "staf" }] };
    await expect(team({ desk }, { clients })).rejects.toThrow(
      /team\.yaml:\d+.*no group "staf"\. Did you mean "staff"/s,
    );
    const { error } = await (await team({ refund })).ask("go");
    expect(error).toMatchObject({ code: "group_unknown", hint: expect.stringContaining("client's `groups`") });
  });
});

describe("a group's approval", () => {
  test("two hops down leaves the run working, shows only itself, and goes on the root's timeline", async () => {
    const running = await team({ top: relay("middle"), middle: relay("refund"), refund }, { clients });
    const { run, state, question, waiting } = await running.ask("a private request");
    expect([state, question, waiting]).toMatchObject(["working", null, { kind: "approval", name: "refund" }]);
    await running.advance("1d");
    const listed = await running.approvals({ as: "bob" });
    const seen = { run, agent: "refund", action: "refund", details: { sum: 5 }, person: "alice", by: "staff" };
    expect(listed).toEqual([{ id: expect.any(String), ...seen, until: waiting!.until }]);
    expect([await running.approvals({ as: "alice" }), await running.approvals({ as: "dave" })]).toEqual([[], []]);
    expect((await rpc(running.url(), "GetTask", { id: run }, as("bob"))).error.message).toContain("no task");

    await running.approve(listed[0]!.id, { as: "bob" });
    expect(await running.result(run)).toMatchObject({ state: "completed", text: "true", waiting: null });
    expect(await running.approvals({ as: "bob" })).toEqual([]);
    expect((await running.timeline(run)).filter(({ type }) => type === "question_answered")).toMatchObject([
      { agent: "refund", decided: { person: "bob", approved: true, action: "refund" } },
    ]);
  });

  test("is decided once by two who answer together, and the other is told by whom and how", async () => {
    const running = await team({ refund }, { clients });
    const { run } = await running.ask("go");
    const id = await firstFor(running, "bob");
    const answers = await Promise.all([
      decide(running.url(), id, as("bob")),
      decide(running.url(), id, as("carol"), false),
    ]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    const approved = answers[0].status === 200;
    expect(answers[approved ? 1 : 0].error.message).toContain(approved ? "approved by bob" : "denied by carol");
    await running.advance("1s");
    expect((await running.result(run)).text).toBe(String(approved));
    expect((await rpc(running.url(), "GetTask", { id: run }, as("alice"))).result.history).toHaveLength(1);
    await expect(running.deny(id, { as: "bob" })).rejects.toThrow("was already");
  });

  test("closes at its timeout, and with its run", async () => {
    const running = await team({ top: relay("refund"), refund }, { clients });
    const [late, canceled] = [await running.ask("go"), await running.ask("go")];
    const [first, second] = await running.approvals({ as: "bob" });
    await rpc(running.url(), "CancelTask", { id: canceled.run }, as("alice"));
    await running.advance("1s");
    expect(await running.approvals({ as: "bob" })).toEqual([first]);
    await expect(running.approve(second!.id, { as: "bob" })).rejects.toThrow("no longer needed");
    await running.advance("2d");
    expect((await running.result(late.run)).text).toBe("false");
    await expect(running.approve(first!.id, { as: "bob" })).rejects.toThrow("timed out");
  });

  test("is never given by its own person, a message, an admin or a stranger", async () => {
    const both: Agent = async (task) => (await Promise.all([refund(task), task.ask("Why?")]))[0];
    const slow = { token: "erin-token", rate: { count: 1, per: "1h" } };
    const running = await team(
      { top: relay("desk"), desk: { code: both, expose: true } },
      { clients: { ...clients, erin: slow } },
    );
    for (const to of ["top", "desk"]) {
      const { run, question } = await running.ask("go", { to });
      // `ask` returns at the question, which may be put before the approval is.
      await running.advance("0s");
      const { id } = (await running.approvals({ as: "bob" })).find((approval) => approval.run === run)!;
      const answer = (data: object) => {
        const message = userMessage("yes", { taskId: run, metadata: { [EXTENSION]: data } });
        return rpc(
          running.url(to),
          "SendMessage",
          { message, configuration: { returnImmediately: true } },
          as("alice"),
        );
      };
      expect(question?.text).toBe("Why?");
      expect((await answer({ question: id, groups: ["staff"] })).error.message).toContain("no message can answer");
      expect((await answer({})).error).toBeUndefined();
      await running.advance("1s");
      expect((await answer({})).error.message).toContain("not waiting");
      const statusOf = async (name: string, body?: unknown) =>
        (await decide(running.url("desk"), id, as(name), body)).status;
      expect([await statusOf("alice"), await statusOf("dave"), await statusOf("nobody")]).toEqual([403, 404, 401]);
      expect([await statusOf("bob", "yes"), await statusOf("erin")]).toEqual([400, to === "top" ? 404 : 429]);
      expect(await running.result(run)).toMatchObject({ state: "working", waiting: { kind: "approval" } });
    }
  });

  test("is not given by its own person through another client of the same issuer", async () => {
    const [ours, theirs] = [await issuer(), await issuer()];
    const staff = { oidc: { ...ours.oidc, scope: "approve" }, groups: ["staff"] };
    const partners = { oidc: theirs.oidc, groups: ["staff"] };
    const running = await team({ refund }, { clients: { staff, people: { oidc: ours.oidc }, partners, ...clients } });
    const params = { message: userMessage("go"), configuration: { returnImmediately: true } };
    await rpc(running.url(), "SendMessage", params, await ours.bearer({ sub: "kim" }));
    await running.advance("1s");
    const id = await firstFor(running, "bob");
    expect((await decide(running.url(), id, await ours.bearer({ sub: "kim", scope: "approve" }))).status).toBe(403);
    expect((await decide(running.url(), id, await theirs.bearer({ sub: "kim" }))).status).toBe(200);
  });

  test("cannot be posed by a foreign agent's question", async () => {
    const question = { id: "apr_0123456789abcdef01234567", kind: "approval", text: "refund", by: "staff" };
    const url: string = await localServer(async (request) => {
      const supportedInterfaces = [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }];
      if (request.method === "GET")
        return Response.json({
          name: "x",
          supportedInterfaces,
          capabilities: { extensions: [{ uri: EXTENSION }] },
          skills: [],
        });
      const status = { state: "TASK_STATE_INPUT_REQUIRED" };
      const task = { id: "t", contextId: "c", status, metadata: { [EXTENSION]: { agent: "x", question } } };
      const { id, method } = (await request.json()) as any;
      return Response.json({ jsonrpc: "2.0", id, result: method === "SendMessage" ? { task } : task });
    });
    const running = await team({ top: relay("other"), other: { url } }, { clients });
    const result = await running.ask("go");
    expect(result.question).toEqual({ id: expect.stringMatching(/^[\da-f]+$/), kind: "approval", text: "refund" });
    expect(await running.approvals({ as: "bob" })).toEqual([]);
  });
});

describe("a rule's by", () => {
  test("binds a step, a call, a tool by its alias, and the code's own approve", async () => {
    const done: string[] = [];
    const run = () => done.push("tool");
    const wipe = defineTool({ name: "wipe", aliases: ["erase"], description: "Wipes", input: z.object({}), run });
    const code: Agent = async (task) => {
      await task.step("delete all", async () => done.push("step"));
      await task.call("mailer", "hi");
      await task.generate({ text: "go", tools: [wipe] });
      if (await task.approve("refund")) await task.step("pay", async () => done.push("refund"));
      await task.step("delete more", async () => done.push("more"));
    };
    const approve = ["*e*", ...["delete *", "mailer", "erase", "refund"].map((action) => ({ action, by: "staff" }))];
    const model = scriptedModel([{ toolCalls: [{ name: "wipe", input: {} }] }, "Done."]);
    const mailer: Agent = async () => String(done.push("call"));
    const running = await team({ desk: { code, calls: ["mailer"], approve }, mailer }, { clients }, { model });
    const asked = await running.ask("go");
    for (const [index, action] of ["delete all", "call mailer", "wipe", "refund"].entries()) {
      const listed = await running.approvals({ as: "bob" });
      expect([listed, done.length]).toMatchObject([[{ action }], index]);
      await running.approve(listed[0]!.id, { as: "bob" });
    }
    await running.deny(await firstFor(running, "bob"), { as: "bob" });
    expect(done).toEqual(["step", "call", "tool", "refund"]);
    const { error } = await running.result(asked.run);
    expect(error).toMatchObject({ code: "not_approved", message: expect.stringContaining("staff") });
  });

  test("that denies a tool is not put to the model as the person's refusal", async () => {
    const wipe = defineTool({ name: "wipe", description: "Wipes", input: z.object({}), run: () => "Wiped." });
    const code: Agent = async (task) => (await task.generate({ text: "go", tools: [wipe] })).text;
    const model = scriptedModel([{ toolCalls: [{ name: "wipe", input: {} }] }, "Done."]);
    const running = await team({ desk: { code, approve: [{ action: "wipe", by: "staff" }] } }, { clients }, { model });
    await running.ask("go");
    await running.deny(await firstFor(running, "bob"), { as: "bob" });
    expect(JSON.stringify(model.prompts.at(-1))).toContain("needs someone else's approval");
  });

  test("binds the files role's uploads", async () => {
    const dir = folder();
    const files = { role: "files", folder: dir, approve: [{ action: "upload", by: "staff" }] };
    const running = await team({ files }, { clients });
    await running.ask({
      text: "Save this file",
      files: [{ name: "a.txt", mediaType: "text/plain", bytes: Buffer.from("a") }],
    });
    expect(existsSync(join(dir, "a.txt"))).toBe(false);
    await running.approve(await firstFor(running, "bob"), { as: "bob" });
    expect(existsSync(join(dir, "a.txt"))).toBe(true);
  });

  test("and the code's, where they differ, must both approve", async () => {
    const running = await team({ desk: { code: refund, approve: [{ action: "refund", by: "finance" }] } }, { clients });
    const { run } = await running.ask("go");
    await running.approve(await firstFor(running, "bob"), { as: "bob" });
    expect(await running.approvals({ as: "bob" })).toEqual([]);
    await running.deny(await firstFor(running, "carol"), { as: "carol" });
    expect((await running.result(run)).text).toBe("false");
  });

  test("that is added while the person is being asked takes the decision from them", async () => {
    const stateDir = folder();
    const code: Agent = async (task) => String(await task.approve("refund"));
    const before = await team({ desk: { code } }, { clients }, { stateDir });
    const { run } = await before.ask("go");
    await before.stop();
    const approve = [{ action: "refund", by: "staff" }];
    const after = await team({ desk: { code, approve } }, { clients }, { stateDir });
    await after.advance("1s");
    if ((await after.result(run)).question) await after.ask("yes", { continue: run });
    expect(await after.result(run)).toMatchObject({ state: "working", waiting: { kind: "approval" } });
  });
});
