/** What a timeline entry says to a person. */

import {
  Cpu,
  Dot,
  FileDiff,
  Forward,
  Hand,
  ListOrdered,
  RotateCcw,
  StickyNote,
  TriangleAlert,
  Vote,
  Wrench,
} from "lucide-react";
import type { TimelineEntry } from "../../src/core/extension.ts";
import { isObject, type Json } from "../../src/core/json.ts";
import type { Text } from "../language/en.ts";
import { type Look, REVIEW_LOOKS } from "../ui/state-marks.tsx";
import { objectsIn, shown, verdictOf } from "./notes.ts";

type Description = Look & { text: string };

const QUIET = "text-muted";

function describeNote(kind: string, data: Json, t: Text): Description {
  const fields = isObject(data) ? data : {};
  const verdict = kind === "verdict" ? verdictOf(data) : undefined;
  if (verdict) {
    const { icon, tone } = REVIEW_LOOKS[verdict.outcome];
    return { icon, tone: `${tone} font-medium`, text: `${verdict.reviewer}: ${t.outcomes[verdict.outcome]}` };
  }
  switch (kind) {
    case "plan":
      return { icon: ListOrdered, tone: "font-medium", text: t.plan(objectsIn(fields.steps).length) };
    case "draft":
      return { icon: FileDiff, tone: QUIET, text: t.draft(Number(fields.round)) };
    case "rework":
      return { icon: RotateCcw, tone: "text-warning font-medium", text: t.rework(Number(fields.round)) };
    case "handoff":
      return { icon: Forward, tone: QUIET, text: `${t.handoff(shown(fields.to))} · ${shown(fields.reason)}` };
    case "vote":
      return { icon: Vote, tone: "font-medium", text: t.vote(shown(fields.winner)) };
    case "tool":
      return { icon: Wrench, tone: QUIET, text: `${shown(fields.name)} ${shown(fields.input)}` };
    default:
      return { icon: StickyNote, tone: QUIET, text: `${kind} ${shown(data)}` };
  }
}

export function describe(entry: TimelineEntry, t: Text): Description {
  switch (entry.type) {
    case "note":
      return describeNote(entry.kind, entry.data, t);
    case "model_started":
      return { icon: Cpu, tone: QUIET, text: entry.model };
    case "question_asked":
      return { icon: Hand, tone: "text-warning", text: entry.question.text };
    case "warning":
      return { icon: TriangleAlert, tone: "text-warning", text: entry.text };
    default:
      return { icon: Dot, tone: QUIET, text: entry.type === "progress" ? entry.text : entry.type };
  }
}
