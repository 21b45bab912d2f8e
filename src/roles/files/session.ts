import type { Task } from "../../core/agent/agent.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import type { Json } from "../../core/json.ts";
import type { FileStore } from "../../services/files/file-store.ts";
import type { Readers } from "../permissions/options.ts";
import type { Command } from "./command.ts";
import type { Phrases } from "./phrases.ts";

/** What the steps of one task share. */
export interface Session {
  task: Task;
  context: AgentContext;
  command: Command;
  inDrive: boolean;
  readers: Readers | undefined;
  say: Phrases;
  /** A journalled step with the store, as the person sees it. */
  step<T extends Json>(name: string, run: (store: FileStore) => Promise<T>): Promise<T>;
}
