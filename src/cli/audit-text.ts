import type { TeamSettings } from "../config/schema.ts";
import type { Ruling } from "../core/policy/action.ts";
import type { Audit, AuditedApproval, AuditedDecision } from "../core/task/audit.ts";
import type { Usage } from "../core/task/extension.ts";
import { costText } from "./result-text.ts";
import { oneLine, paint, print, printable, printTable } from "./terminal.ts";
import { verdictText } from "./verdict-text.ts";

const ACTION_CHARS = 70;

/** The cells that say what was decided, and by which rule. */
export function rulingCells({ decision, by, rule }: Omit<Ruling, "rule"> & { rule: Ruling["rule"] | null }): string[] {
  return [
    by.length > 0 ? `${decision} ${by.join(", ")}` : decision,
    rule ? `${rule.place} { ${oneLine(rule.text, 100)} }` : "no rule",
  ];
}

function actionCells({ at, agent, action, details }: AuditedDecision | AuditedApproval): string[] {
  const shown = typeof details === "string" ? details : JSON.stringify(details);
  const text = details === null || shown === "{}" ? action : `${action} ${shown}`;
  return [at.slice(0, 19).replace("T", " "), agent, oneLine(printable(text), ACTION_CHARS)];
}

function section(title: string, header: string[], rows: string[][]): void {
  print("\n", paint("bold", title), rows.length > 0 ? "" : ": none");
  if (rows.length > 0) printTable(header, rows);
}

export function printAudit(audit: Audit, currency: TeamSettings["currency"]): void {
  const { run, person, state, decisions, approvals, verdicts, files, usage, usageByAgent } = audit;
  print(`Run ${run}, for ${person} (${state})`);
  section(
    "Decisions",
    ["TIME (UTC)", "AGENT", "ACTION", "RISK", "DECISION", "RULE"],
    decisions.map((decision) => [...actionCells(decision), decision.risk ?? "-", ...rulingCells(decision)]),
  );
  section(
    "Approvals",
    ["TIME (UTC)", "AGENT", "ACTION", "ASKED", "ANSWER"],
    approvals.map((approval) => [
      ...actionCells(approval),
      approval.group ?? person,
      approval.person === null ? approval.answer : `${approval.answer} by ${approval.person}`,
    ]),
  );
  print("\n", paint("bold", "Verdicts"), verdicts.length > 0 ? "" : ": none");
  for (const verdict of verdicts) print(verdictText(verdict));
  section(
    "Files",
    ["FROM", "NAME"],
    files.map(({ agent, name }) => [agent, oneLine(name, 200)]),
  );
  const spending = (agent: string, spent: Usage): string[] => [
    agent,
    String(spent.modelCalls),
    String(spent.inputTokens + spent.outputTokens),
    costText(spent, currency),
  ];
  section(
    "Cost",
    ["AGENT", "MODEL CALLS", "TOKENS", "COST"],
    [...usageByAgent.map((spent) => spending(spent.agent, spent)), spending("(all)", usage)],
  );
}
