export { type ScriptedModel, type ScriptedReply, scriptedModel } from "./team/scripted-model.ts";
export { type TestTeam, type TestTeamOptions, testTeam } from "./team/test-team.ts";
