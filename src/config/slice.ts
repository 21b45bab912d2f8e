import type { Peer } from "../core/agent/agent.ts";
import type { Placement } from "../core/agent/context.ts";
import type { ModelSettings } from "../core/model/providers.ts";
import type { RuleLists } from "../core/policy/rules.ts";
import type { Limits } from "../core/task/extension.ts";
import type { Edge } from "./edge-settings.ts";
import type { Quotas } from "./quotas.ts";
import type { AgentSettings, TeamSettings } from "./schema.ts";
import type { Tracing } from "./telemetry-settings.ts";
import type { Trigger } from "./triggers.ts";

/** An agent that this one may call. */
export interface PeerSlice {
  edge: Edge;
  /** What the team file says of it, until its card is read. */
  declared: Peer;
  url: string;
  /** Whether it can prove that it holds the port of `url`. */
  provesPort?: boolean;
  /** The path of the authority that signed its certificate. */
  ca?: string | undefined;
  /** The settings of a `url:` agent, with its credentials. Absent for one of the team's own. */
  foreign?: AgentSettings | undefined;
}

/** All that one agent's process is told. It is plain JSON, and holds no other agent's secret. */
export interface Slice extends Placement {
  team: string;
  stateDir: string;
  cacheDir?: string | undefined;
  /** The paths of the files that it must never hand out. */
  privateFiles: string[];
  /** Where its log goes, as a hint names that. */
  logPlace: string;
  /** The address at which others reach it, with no slash at its end. */
  url: string;
  settings: AgentSettings;
  /** The line of each of its options in the team file, by its path under `with`. Only its own code can check them. */
  optionPlaces: [path: string, place: string][];
  /** The team's settings, less those that hold secrets or are resolved below. */
  shared: Omit<TeamSettings, "clients" | "model" | "limits" | "triggers">;
  tracing?: Tracing | undefined;
  /** Those that start its runs. */
  triggers: Trigger[];
  /** What the policy and its own `approve` say of its actions. */
  rules: RuleLists;
  limits: Limits;
  /** Only an agent at which runs begin has these, and enters what its runs spend in the team's spending store. */
  quotas: Quotas | undefined;
  models: ModelSettings[];
  peers: PeerSlice[];
  /** The agents that may call it, as far as their addresses are known. It can only wake them. */
  callers: ({ name: string } & Pick<PeerSlice, "url" | "ca" | "provesPort">)[];
  /** The variables that its own code may see. */
  env: Record<string, string>;
  /** Strings that must appear in nothing that goes out: each secret, in each of its encodings. */
  secrets: string[];
}
