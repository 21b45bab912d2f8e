/** A2A 1.0 objects in their JSON form, which is also how they are stored. */

import type { Skill } from "../agent/agent.ts";
import type { Json } from "../json.ts";

export const EXTENSION = "urn:a2a-team:v1";

export type Metadata = Record<string, unknown>;

/** A file in an agent's store. */
export type FileRef = { digest: string; size: number };

export type Part = {
  text?: string;
  /** Base64 on the wire, and a reference in the log. */
  raw?: string | FileRef;
  url?: string;
  data?: Json;
  filename?: string;
  mediaType?: string;
  metadata?: Metadata;
};

export type Message = {
  messageId: string;
  role: "ROLE_USER" | "ROLE_AGENT";
  parts: Part[];
  contextId?: string;
  taskId?: string;
  metadata?: Metadata;
  extensions?: string[];
  referenceTaskIds?: string[];
};

export const WIRE_STATES = {
  submitted: "TASK_STATE_SUBMITTED",
  working: "TASK_STATE_WORKING",
  "input-required": "TASK_STATE_INPUT_REQUIRED",
  completed: "TASK_STATE_COMPLETED",
  failed: "TASK_STATE_FAILED",
  canceled: "TASK_STATE_CANCELED",
  rejected: "TASK_STATE_REJECTED",
} as const;

export type TaskState = keyof typeof WIRE_STATES;
export type EndState = "completed" | "failed" | "canceled" | "rejected";
export type WireState = (typeof WIRE_STATES)[TaskState] | "TASK_STATE_AUTH_REQUIRED";

export function isEnded(state: TaskState): state is EndState {
  return state !== "submitted" && state !== "working" && state !== "input-required";
}

const STATES = new Map(Object.entries(WIRE_STATES).map(([state, wire]) => [wire as string, state as TaskState]));

/** Undefined for a state that our tasks never have. */
export function stateOf(wire: string): TaskState | undefined {
  return STATES.get(wire);
}

export type TaskStatus = { state: WireState; message?: Message; timestamp?: string };

export type Artifact = {
  artifactId: string;
  name?: string;
  description?: string;
  parts: Part[];
  metadata?: Metadata;
};

export type WireTask = {
  id: string;
  contextId: string;
  status: TaskStatus;
  artifacts?: Artifact[];
  history?: Message[];
  metadata?: Metadata;
};

export type StatusUpdate = { taskId: string; contextId: string; status: TaskStatus; metadata?: Metadata };

export type ArtifactUpdate = {
  taskId: string;
  contextId: string;
  artifact: Artifact;
  append?: boolean;
  lastChunk?: boolean;
  metadata?: Metadata;
};

export type SendResponse = { task: WireTask } | { message: Message };
export type StreamResponse = SendResponse | { statusUpdate: StatusUpdate } | { artifactUpdate: ArtifactUpdate };

export type AgentInterface = { url: string; protocolBinding: string; protocolVersion: string; tenant?: string };

export type AgentCard = {
  name: string;
  description: string;
  version: string;
  supportedInterfaces: AgentInterface[];
  capabilities: {
    streaming?: boolean;
    pushNotifications?: boolean;
    extendedAgentCard?: boolean;
    extensions?: { uri: string; description?: string; required?: boolean; params?: Metadata }[];
  };
  securitySchemes?: Record<string, Metadata>;
  securityRequirements?: { schemes: Record<string, { list: string[] }> }[];
  defaultInputModes: string[];
  defaultOutputModes: string[];
  skills: Skill[];
  signatures?: { protected: string; signature: string }[];
};
