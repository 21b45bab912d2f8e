import { Trophy } from "lucide-react";
import type { ReactNode } from "react";
import { planOf, requirementsOf } from "../../src/core/task/notes.ts";
import { describeFile, isFile, textOf } from "../../src/core/task/parts.ts";
import { isTask, type Step } from "../../src/core/task/steps.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { useTeam } from "../shell/team.ts";
import { AgentMark, useAgentColour } from "../ui/agent-mark.tsx";
import { StateIcon } from "../ui/state-marks.tsx";
import { describe } from "./describe.ts";

interface Props {
  step: Step;
  /** The times at the waterfall's two ends. */
  axis: { start: number; end: number };
  /** Whether the run has cost anything, and so has a column for it. */
  priced: boolean;
  onOpen(): void;
}

const INDENT_PX = 16;

export function StepRow({ step, axis, priced, onOpen }: Props): ReactNode {
  const format = useFormat();
  const { entry, state, depth, costUsd, estimatedUsd } = step;
  return (
    <button
      type="button"
      onClick={onOpen}
      style={useAgentColour()(step.agent)}
      className="flex w-full rounded-md px-3 text-left hover:bg-base-content/5"
    >
      <span className="guides shrink-0" style={{ width: depth * INDENT_PX }} />
      <span className="flex min-w-0 grow items-center gap-1.5 py-1">
        {isTask(step) ? <TaskLabel step={step} /> : <EventLabel step={step} />}
      </span>
      {state && (
        <span className="flex shrink-0 items-center pl-3 text-right text-[11px] whitespace-nowrap text-muted tabular-nums">
          <Bar step={step} axis={axis} />
          <span className="w-12">{format.duration((step.end ?? axis.end) - entry.at)}</span>
          {priced && (
            <span className="w-15">
              {costUsd > 0 && isTask(step) && `${estimatedUsd > 0 ? "≤" : ""}${format.dollars(costUsd)}`}
            </span>
          )}
        </span>
      )}
    </button>
  );
}

function TaskLabel({ step: { agent, entry, state, chosen } }: { step: Step }): ReactNode {
  const t = useText();
  const parts = entry.type === "call_started" ? entry.message.parts : [];
  const reviews = useTeam().edges.some(({ from, to, review }) => review && from === entry.agent && to === agent);
  const files = parts.filter(isFile).map((part, index) => describeFile(part, index).name);
  const [request] = textOf(parts).trim().split("\n");
  return (
    <>
      <AgentMark name={agent} small />
      <span className="max-w-full shrink-0 truncate py-0.5 text-[13px] font-semibold">{agent}</span>
      {chosen && <Trophy role="img" aria-label={t.chosen} className="size-3.5 text-success" />}
      {state && state !== "completed" && <StateIcon state={state} className="size-3.5" />}
      <span className="truncate text-xs text-muted">{(reviews && files.join(", ")) || request}</span>
    </>
  );
}

function EventLabel({ step }: { step: Step }): ReactNode {
  const t = useText();
  const { icon: Icon, tone, text, detail } = describe(step, t);
  const plan = planOf(step.entry);
  const numberOf = (id: string): string => String(plan.findIndex((other) => other.id === id) + 1 || id);
  return (
    <>
      <Icon className={`mx-[3px] mt-px size-3.5 self-start ${tone}`} />
      <span className="min-w-0 text-xs leading-4">
        <span className={step.state ? "block truncate" : "line-clamp-2"}>
          <span className={tone}>{text}</span>
          {detail && <span className="text-muted"> · {detail}</span>}
        </span>
        {plan.map(({ agent, instruction, needs }, index) => (
          <span key={index} className="mt-1 flex gap-1.5">
            <span className="shrink-0 text-muted tabular-nums">{index + 1}</span>
            <span className="shrink-0 font-medium">{agent}</span>
            <span className="truncate text-muted">{instruction}</span>
            {needs.length > 0 && (
              <span className="shrink-0 text-muted">({t.after(needs.map(numberOf).join(", "))})</span>
            )}
          </span>
        ))}
        {requirementsOf(step.entry).map((requirement, index) => (
          <span key={index} className="mt-1 block truncate text-muted">
            {index + 1} {requirement}
          </span>
        ))}
      </span>
    </>
  );
}

function Bar({ step, axis }: Pick<Props, "step" | "axis">): ReactNode {
  const { entry, state, end = axis.end } = step;
  const share = (ms: number): string => `${Math.min(100, Math.max(0, (100 * ms) / (axis.end - axis.start || 1)))}%`;
  const own = isTask(step) ? "bg-agent" : "bg-agent/45";
  const colour = ["question_asked", "budget_awaited"].includes(entry.type)
    ? "bg-warning/60"
    : state === "failed"
      ? "bg-error"
      : own;
  return (
    <span
      className={`flex w-[27cqw] @max-md:w-[12cqw] overflow-hidden rounded-full bg-base-content/5 ${isTask(step) ? "h-2" : "h-1"}`}
    >
      <span style={{ width: share(entry.at - axis.start) }} />
      <span
        className={`min-w-1 shrink-0 rounded-full ${colour} ${state === "working" ? "motion-safe:animate-pulse" : ""}`}
        style={{ width: share(end - entry.at) }}
      />
    </span>
  );
}
