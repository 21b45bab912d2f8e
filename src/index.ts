export type { Agent, CallOptions, Peer, Skill, StepOptions, Task } from "./core/agent.ts";
export type { Basis, Content, ReadableFile, Reply, Source, TaskFile, Turn, Verdict } from "./core/content.ts";
export { TeamError } from "./core/errors.ts";
export { handoff, handoffContext, handoffTargets } from "./core/handoff.ts";
export type { Json } from "./core/json.ts";
export type { ChatMessage, Generation, Prompt } from "./core/model.ts";
export type { RunResult } from "./core/result.ts";
export { type EmbeddedTeam, type EmbedOptions, embedTeam, type HandlerOptions } from "./team/embed.ts";
