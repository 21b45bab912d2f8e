/** A run as a person reads it. */

import type { TeamSettings } from "../config/schema.ts";
import { type Basis, sourceLabel } from "../core/agent/content.ts";
import { branchesOf } from "../core/task/drafts.ts";
import type { TimelineEntry, Usage, Waiting } from "../core/task/extension.ts";
import type { RemoteTask } from "../core/task/remote-task.ts";
import { type RunResult, resultOf } from "../core/task/result.ts";
import { contendersOf, stepsOf } from "../core/task/steps.ts";
import { BADGES, type Language } from "../core/text/language.ts";
import { errorText, oneLine, paint, print, type Styled, tell, warn } from "./terminal.ts";
import { verdictText } from "./verdict-text.ts";

export interface Presentation {
  language: Language;
  currency?: TeamSettings["currency"];
}

export function badge(basis: Basis, language: Language): Styled {
  return paint(basis === "none" || basis === "model" ? "yellow" : "green", `[${BADGES[language][basis]}]`);
}

function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function moneyText(usd: number, currency?: TeamSettings["currency"]): string {
  const money = (amount: number, code: string): string =>
    amount.toLocaleString("en", {
      style: "currency",
      currency: code,
      ...(amount > 0 && amount < 0.1 && { maximumSignificantDigits: 2 }),
    });
  return `${money(usd, "USD")}${currency ? ` (${money(usd * currency.rate, currency.code)})` : ""}`;
}

export function costText({ costUsd, estimatedUsd, complete }: Usage, currency: TeamSettings["currency"]): string {
  if (costUsd === null) return "cost unknown";
  return `${estimatedUsd ? "about " : complete ? "" : "at least "}${moneyText(costUsd, currency)}`;
}

/** What one timeline entry says, for those that a person would want to see. */
export function activityText(entry: TimelineEntry): string | undefined {
  if (entry.type === "progress") return `${entry.agent}: ${entry.text}`;
  if (entry.type === "task_resumed") return `${entry.agent}: crashed, and resumed`;
  if (entry.type === "budget_awaited")
    return `${entry.agent}: a model call waits for others' share of ${entry.setting}`;
  if (entry.type === "model_started") return `${entry.agent}: asking ${entry.model}`;
  if (entry.type === "call_started")
    return `${entry.agent} → ${entry.peer}: ${oneLine(entry.message.parts[0]?.text ?? "", 70)}`;
  if (entry.type === "call_ended" && entry.state !== "completed")
    return `${entry.agent} ← ${entry.peer}: ${entry.state}`;
  if (entry.type === "action_decided" && entry.ruling.decision === "deny")
    return `${entry.agent}: ${entry.ruling.rule.place} denies ${oneLine(entry.action, 70)}`;
  if (entry.type === "question_asked" && entry.question.by)
    return `${entry.agent}: asks ${entry.question.by} to approve ${entry.question.text}`;
  if (entry.type === "question_answered" && entry.decided) {
    const { person, approved, action } = entry.decided;
    return `${entry.agent}: ${person} ${approved ? "approved" : "denied"} ${action}`;
  }
  return undefined;
}

function waitingText({ kind, name, until }: Waiting): string {
  const what = { sleep: "asleep", event: `for the event ${name}`, approval: `for an approval of ${name}` }[kind];
  return until ? `${what}, until ${until}` : what;
}

export function printAnswer({ basis, text }: RunResult, language: Language): void {
  if (basis && text) print(badge(basis, language));
  if (text) print(text);
}

/** All that follows the answer's text. */
export function printDetails(task: RemoteTask, { currency, language }: Presentation): void {
  const result = resultOf(task);
  const { sources, files, verdicts, usage, question, waiting, error, data } = result;
  if (data !== null && !result.text) print(JSON.stringify(data, undefined, 2));
  if (sources.length > 0) print("\n", paint("bold", language === "ko" ? "출처" : "Sources"));
  for (const [index, source] of sources.entries()) {
    print(`[${index + 1}] ${sourceLabel(source)}`);
    if (source.query) print(String(source.query).replace(/^/gm, "    "));
  }
  if (files.length > 0) print("\n", paint("bold", language === "ko" ? "파일" : "Files"));
  for (const file of files) print(`${file.name} (${file.url ?? counted(file.size, "byte")})`);
  if (verdicts.length > 0 || files.length > 0)
    print("\n", paint("bold", "Review: "), result.review === "none" ? "not checked" : result.review);
  for (const verdict of verdicts) print(verdictText(verdict));
  for (const branch of branchesOf(result, task.timeline)) print(paint("bold", "Branch: "), `git switch ${branch}`);
  for (const { agent, state, chosen, costUsd, estimatedUsd, costsMore } of contendersOf(stepsOf(task.timeline))) {
    const cost = costText(
      { ...usage, estimatedUsd, costUsd: costsMore && !costUsd ? null : costUsd, complete: !costsMore },
      currency,
    );
    print(paint("dim", `${agent}: ${chosen ? "chosen" : state}, ${cost}`));
  }
  for (const warning of result.warnings) warn(warning);
  if (question) {
    print(paint("bold", question.kind === "approval" ? "Approve? " : "Question: "), question.text);
    if (question.details !== undefined) print(JSON.stringify(question.details, undefined, 2));
    if (question.until) tell(`It is open until ${question.until}.`);
    tell(`Answer with: a2a-team ask --continue ${result.run} ${question.kind === "approval" ? "yes" : '"..."'}`);
  }
  if (waiting) {
    print(paint("bold", "Waiting: "), waitingText(waiting));
    tell(`It goes on while the team is up. Look at it with: a2a-team show ${result.run}`);
  }
  if (error) tell(errorText(error, process.stderr));
  const reworks = task.timeline.filter((entry) => entry.type === "note" && entry.kind === "rework").length;
  const spent = [
    counted(reworks, "rework"),
    counted(usage.modelCalls, "model call"),
    counted(usage.inputTokens + usage.outputTokens, "token"),
  ];
  const figures = task.data.agent
    ? [...spent, costText(usage, currency), `${(result.durationMs / 1000).toFixed(1)} s`]
    : ["usage unknown"];
  tell("\n", paint("dim", [...figures, ...(result.run ? [`run ${result.run}`] : [])].join(" · "), process.stderr));
}

export function exitCodeOf({ state, review, waiting }: RunResult): number {
  if (state === "input-required" || waiting) return 3;
  if (state !== "completed" || review === "rejected") return 1;
  return review === "unchecked" ? 4 : 0;
}
