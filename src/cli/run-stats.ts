/** Who asked, what that cost, and which checks and agents fail most often. */

import { roundedUsd } from "../core/task/usage.ts";
import { groupedBy } from "../team/advice/finding.ts";
import { verdictsOf } from "../team/runs/run-checks.ts";
import { type ListedRun, listedRun, type StoredRun } from "../team/runs/runs.ts";
import { moneyText } from "./result-text.ts";
import { print, printJson, printTable } from "./terminal.ts";

interface CheckStats {
  reviewer: string;
  check: string;
  ran: number;
  rejected: number;
  unchecked: number;
}

interface AgentStats {
  agent: string;
  tasks: number;
  failed: number;
  /** Verdicts on its drafts, and how many of them rejected. */
  verdicts: number;
  rejected: number;
}

interface PersonStats {
  person: string;
  runs: number;
  failed: number;
  unanswered: number;
  /** Runs that were rated so. */
  up: number;
  down: number;
  /** Of those whose price is known. */
  costUsd: number;
}

interface Stats {
  runs: number;
  costUsd: number;
  persons: PersonStats[];
  checks: CheckStats[];
  agents: AgentStats[];
}

function totalCost(runs: readonly ListedRun[]): number {
  return roundedUsd(runs.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0));
}

function personStats(own: [ListedRun, ...ListedRun[]]): PersonStats {
  return {
    person: own[0].person,
    runs: own.length,
    failed: own.filter(({ state }) => state === "failed").length,
    unanswered: own.filter(({ basis }) => basis === "none").length,
    up: own.filter(({ rating }) => rating?.rating === "up").length,
    down: own.filter(({ rating }) => rating?.rating === "down").length,
    costUsd: totalCost(own),
  };
}

function statsOf(runs: readonly StoredRun[]): Stats {
  const listed = runs.map(listedRun);
  const checks = new Map<string, CheckStats>();
  const agents = new Map<string, AgentStats>();
  function agentStats(agent: string): AgentStats {
    const stats = agents.get(agent) ?? { agent, tasks: 0, failed: 0, verdicts: 0, rejected: 0 };
    agents.set(agent, stats);
    return stats;
  }
  for (const run of runs) {
    const { agent, task } = run;
    const calls = task.timeline.filter((entry) => entry.type === "call_ended");
    for (const { peer, state } of [{ peer: agent, state: task.state }, ...calls]) {
      agentStats(peer).tasks += 1;
      agentStats(peer).failed += Number(state === "failed");
    }
    for (const { reviewer, worker, outcome, checks: results } of verdictsOf(run)) {
      if (worker && worker !== reviewer) {
        agentStats(worker).verdicts += 1;
        agentStats(worker).rejected += Number(outcome === "rejected");
      }
      for (const { name, outcome } of results) {
        const key = JSON.stringify([reviewer, name]);
        const stats = checks.get(key) ?? { reviewer, check: name, ran: 0, rejected: 0, unchecked: 0 };
        stats.ran += 1;
        if (outcome === "rejected" || outcome === "unchecked") stats[outcome] += 1;
        checks.set(key, stats);
      }
    }
  }
  return {
    runs: runs.length,
    costUsd: totalCost(listed),
    persons: groupedBy(listed, ({ person }) => person)
      .map(personStats)
      .sort((a, b) => b.costUsd - a.costUsd || b.runs - a.runs),
    checks: [...checks.values()].sort((a, b) => b.rejected - a.rejected || b.unchecked - a.unchecked),
    agents: [...agents.values()].sort((a, b) => b.failed - a.failed || b.rejected - a.rejected),
  };
}

export function printStats(runs: readonly StoredRun[], currency: Parameters<typeof moneyText>[1], json = false): void {
  const stats = statsOf(runs);
  if (json) return printJson(stats, 2);
  print(`Runs: ${stats.runs}`);
  print(`Cost: ${moneyText(stats.costUsd, currency)}`);
  const persons = stats.persons.map(({ costUsd, ...counts }) => ({ ...counts, cost: moneyText(costUsd, currency) }));
  for (const rows of [persons, stats.checks, stats.agents]) {
    if (!rows[0]) continue;
    print();
    printTable(
      Object.keys(rows[0]).map((column) => column.toUpperCase()),
      rows.map((row) => Object.values(row).map(String)),
    );
  }
}
