import type { Json } from "../json.ts";

export const RISKS = ["read", "reversible", "irreversible"] as const;
export type Risk = (typeof RISKS)[number];

/** What rules see of an action. */
export interface ActionKind {
  name: string;
  /** Further names by which a rule may name it. */
  aliases?: readonly string[] | undefined;
  /** What its effect is. By default, "irreversible". */
  risk?: Risk | undefined;
  /** `approve` asks for it only by its very name, and not through a `*`. A policy sees it as any other. */
  routine?: boolean | undefined;
}

/** A module is not type-checked when it is loaded, and a misspelt risk must not slip past the rules. */
export function riskOf({ risk }: ActionKind): Risk {
  return RISKS.find((known) => known === risk) ?? "irreversible";
}

/** Something that the team's policy and an agent's `approve` decide, such as a tool call or a file operation. */
export interface Action extends ActionKind {
  /** What an approver and the audit are shown. An approval covers these details alone. */
  details?: Json | undefined;
  /** Tells actions with the same name and details apart. */
  key?: string | undefined;
  /** A question that needs a yes even where the rules allow the action. */
  confirm?: string | undefined;
}

/** The kind of the note, `{ name, input }`, that an action leaves on the timeline as it begins. */
export const ACTION_NOTE = "tool";

/** From the most lenient to the strictest. */
export const DECISIONS = ["allow", "ask", "deny"] as const;

/** What the rules say of an action. */
export type Ruling = {
  decision: (typeof DECISIONS)[number];
  /** The groups that are asked, each in turn. With none, the person is. */
  by: string[];
  /** The rule that decided: its file and line, such as `policy.yaml:3`, and what it says. */
  rule: { place: string; text: string };
};
