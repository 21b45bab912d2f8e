/** What a timeline entry says to a person. */

import {
  Cpu,
  Dot,
  FileDiff,
  Forward,
  GitBranch,
  Hand,
  Hourglass,
  ListChecks,
  ListOrdered,
  RefreshCw,
  RotateCcw,
  StickyNote,
  TriangleAlert,
  Trophy,
  Vote,
  Wrench,
} from "lucide-react";
import { isObject } from "../../src/core/json.ts";
import type { TimelineEntry } from "../../src/core/task/extension.ts";
import { objectsIn, requirementsOf, shown, verdictOf } from "../../src/core/task/notes.ts";
import type { Step } from "../../src/core/task/steps.ts";
import type { Text } from "../language/text.ts";
import { type Look, REVIEW_LOOKS } from "../ui/state-marks.tsx";

type Description = Look & { text: string; detail?: string };

const QUIET = "text-muted";

function describeNote(entry: TimelineEntry & { type: "note" }, t: Text): Description {
  const { kind, data } = entry;
  const fields = isObject(data) ? data : {};
  const verdict = kind === "verdict" ? verdictOf(data) : undefined;
  if (verdict) {
    const { icon, tone } = REVIEW_LOOKS[verdict.outcome];
    const deciding = verdict.checks.filter(({ outcome }) => outcome === verdict.outcome);
    const detail = deciding.map(({ name }) => shown(name)).join(", ");
    return { icon, tone: `${tone} font-medium`, text: `${verdict.reviewer}: ${t.outcomes[verdict.outcome]}`, detail };
  }
  switch (kind) {
    case "plan":
      return { icon: ListOrdered, tone: "font-medium", text: t.plan(objectsIn(fields.steps).length) };
    case "requirements":
      return { icon: ListChecks, tone: "font-medium", text: t.requirements(requirementsOf(entry).length) };
    case "draft":
      return { icon: FileDiff, tone: QUIET, text: t.draft(Number(fields.round)) };
    case "rework":
      return { icon: RotateCcw, tone: "text-warning font-medium", text: t.rework(Number(fields.round)) };
    case "handoff":
      return { icon: Forward, tone: QUIET, text: t.handoff(shown(fields.to)), detail: shown(fields.reason) };
    case "vote":
      return { icon: Vote, tone: "font-medium", text: t.vote(shown(fields.winner ?? t.noWinner)) };
    case "chosen":
      return { icon: Trophy, tone: "font-medium", text: t.choseResultOf(shown(fields.agent)) };
    case "branch":
      return { icon: GitBranch, tone: "font-medium", text: t.leftBranch, detail: shown(fields.branch) };
    case "effect":
      return { icon: StickyNote, tone: QUIET, text: t.effect, detail: shown(data) };
    case "tool":
      return { icon: Wrench, tone: "font-medium", text: shown(fields.name), detail: shown(fields.input ?? "") };
    default:
      return { icon: StickyNote, tone: QUIET, text: kind, detail: shown(data) };
  }
}

export function describe({ entry, closing }: Step, t: Text): Description {
  switch (entry.type) {
    case "note":
      return describeNote(entry, t);
    case "model_started": {
      const tokens = closing?.type === "model_finished" ? closing.tokens : undefined;
      const detail = tokens && t.tokenCount(tokens.inputTokens + tokens.outputTokens);
      return { icon: Cpu, tone: QUIET, text: entry.model, detail };
    }
    case "task_resumed":
      return { icon: RefreshCw, tone: "text-warning font-medium", text: t.resumed(entry.agent) };
    case "budget_awaited":
      return { icon: Hourglass, tone: "text-warning", text: t.awaitsBudget, detail: entry.setting };
    case "question_asked": {
      const { approved } = closing?.type === "question_answered" ? (closing.decided ?? closing) : {};
      const answer = approved === undefined ? "" : `${t.approvalAnswers[approved ? "approved" : "declined"]}: `;
      return { icon: Hand, tone: "text-warning", text: answer + entry.question.text };
    }
    case "action_decided":
      return { icon: Hand, tone: "text-warning", text: entry.action, detail: entry.ruling.rule.text };
    case "warning":
      return { icon: TriangleAlert, tone: "text-warning", text: entry.text };
    default:
      return { icon: Dot, tone: QUIET, text: entry.type === "progress" ? entry.text : entry.type };
  }
}
