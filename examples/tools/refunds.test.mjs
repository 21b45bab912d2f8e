// Run it with: node --test
import assert from "node:assert/strict";
import { test } from "node:test";
import { scriptedModel, testTeam } from "a2a-team/testing";

test("no model can refund more than the ceiling", async (context) => {
  const asks = { toolCalls: [{ name: "find_total", input: { order: "A-2" } }] };
  const team = await testTeam("team.yaml", {}, { model: scriptedModel([asks, { data: { refund: true } }]) });
  context.after(() => team.stop());
  assert.deepEqual((await team.ask({ text: "It broke", data: { order: "A-2" } })).data, { refund: false });
});
