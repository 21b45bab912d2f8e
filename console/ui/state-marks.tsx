import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleX,
  Hand,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  ShieldCheck,
  ShieldOff,
  ShieldQuestionMark,
  ShieldX,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ReviewState } from "../../src/core/agent/content.ts";
import type { TaskState } from "../../src/core/task/wire.ts";
import { useText } from "../language/text.ts";

export interface Look {
  icon: LucideIcon;
  tone: string;
}

/** To A2A, a run that waits for a time, an event or a group is `working`. */
type ShownState = TaskState | "waiting";

const STATE_LOOKS: Record<ShownState, Look> = {
  submitted: { icon: CircleDashed, tone: "text-muted" },
  working: { icon: LoaderCircle, tone: "text-primary" },
  waiting: { icon: Hourglass, tone: "text-info" },
  "input-required": { icon: Hand, tone: "text-warning" },
  completed: { icon: CircleCheck, tone: "text-success" },
  failed: { icon: CircleX, tone: "text-error" },
  canceled: { icon: Ban, tone: "text-muted" },
  rejected: { icon: CircleX, tone: "text-warning" },
};

export const REVIEW_LOOKS: Record<ReviewState, Look> = {
  passed: { icon: ShieldCheck, tone: "text-success" },
  rejected: { icon: ShieldX, tone: "text-error" },
  unchecked: { icon: ShieldQuestionMark, tone: "text-warning" },
  none: { icon: ShieldOff, tone: "text-muted" },
};

export function Pill({ look: { icon: Icon, tone }, children }: { look: Look; children: ReactNode }): ReactNode {
  return (
    <span className={`pill ${tone}`}>
      <Icon className={Icon === LoaderCircle ? "motion-safe:animate-spin" : ""} />
      {children}
    </span>
  );
}

export function StatePill({ state }: { state: ShownState }): ReactNode {
  return <Pill look={STATE_LOOKS[state]}>{useText().states[state]}</Pill>;
}

export function StateIcon({ state, className = "" }: { state: ShownState; className?: string }): ReactNode {
  const { icon: Icon, tone } = STATE_LOOKS[state];
  const spin = state === "working" ? "motion-safe:animate-spin" : "";
  return <Icon role="img" aria-label={useText().states[state]} className={`${tone} ${spin} ${className}`} />;
}
