import { TeamError as OwnError } from "./core/errors.ts";

export type {
  Agent,
  ApproveOptions,
  CallOptions,
  EventOptions,
  Peer,
  PeerWait,
  Skill,
  Step,
  StepOptions,
  Task,
  Timeout,
  TriggerInfo,
  WaitOptions,
} from "./core/agent/agent.ts";
export type { Basis, Content, ReadableFile, Reply, Source, TaskFile, Turn, Verdict } from "./core/agent/content.ts";
export type { AgentContext, Download, Placement, PrivateFiles } from "./core/agent/context.ts";
export {
  type AgentDefinition,
  type Documents,
  defineAgent,
  type Erasable,
  type Erased,
  type IndexProgress,
  type IndexReport,
  type ListedDocument,
  type Probe,
  type SoFar,
  type Viewer,
} from "./core/agent/define-agent.ts";
export { handoff, handoffContext, handoffTargets } from "./core/agent/handoff.ts";
export type { Memory, MemoryEntry } from "./core/agent/memory.ts";
export type { Sandbox, SandboxJob, SandboxResult } from "./core/agent/sandbox.ts";
export type { Json } from "./core/json.ts";
export type { ChatMessage, Generation, Prompt } from "./core/model/model.ts";
export type { Action, ActionKind, Risk } from "./core/policy/action.ts";
export type { Problem } from "./core/schema/problem.ts";
export type { Approval } from "./core/task/approval.ts";
export type { ErasureReport } from "./core/task/erasure.ts";
export type { RunResult } from "./core/task/result.ts";
export { defineTool, type Tool, type ToolContext } from "./core/tools/tool.ts";
export { type EmbeddedTeam, type EmbedOptions, embedTeam, type HandlerOptions } from "./team/embed/embed.ts";

/** An error whose text is meant for the caller, under any code of your own. */
export const TeamError: typeof OwnError<string> = OwnError;
export type TeamError = OwnError;
