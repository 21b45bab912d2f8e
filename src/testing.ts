export { type ScriptedModel, type ScriptedReply, scriptedModel } from "./team/testing/scripted-model.ts";
export { type TestTeam, type TestTeamOptions, testTeam } from "./team/testing/test-team.ts";
