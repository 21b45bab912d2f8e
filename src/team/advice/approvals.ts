/** An approval that is always given. The remedy allows that one action of that one agent, and says so. */

import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { rulesOf } from "../../config/policy.ts";
import type { TeamFile } from "../../config/team-file.ts";
import type { Json } from "../../core/json.ts";
import type { Risk } from "../../core/policy/action.ts";
import { decide, matches } from "../../core/policy/rules.ts";
import { type AuditedApproval, auditOf } from "../../core/task/audit.ts";
import type { StoredRun } from "../runs/runs.ts";
import { ENOUGH, type Finder, groupedBy, quotable, type Remedy, writtenAt } from "./finding.ts";

type Asked = AuditedApproval & { run: string; risk: Risk; rule: string };

const EFFECTS: Record<Risk, string> = {
  read: "It only reads",
  reversible: "It can be undone",
  irreversible: "It is IRREVERSIBLE: nobody could take it back",
};

/** The questions that a rule asked. One that an agent's own code asks would be asked under any rule. */
function askedIn({ task }: StoredRun): Asked[] {
  const keyOf = ({ task, action }: Pick<Asked, "task" | "action">): string => `${task} ${action}`;
  const ruled = task.timeline.flatMap((entry) => (entry.type === "action_decided" && !entry.asksAnyway ? entry : []));
  const asking = new Map(ruled.filter(({ ruling }) => ruling.decision === "ask").map((entry) => [keyOf(entry), entry]));
  return auditOf(task, "").approvals.flatMap((approval) => {
    const entry = approval.answer !== "open" && asking.get(keyOf(approval));
    return entry ? { ...approval, run: task.id, risk: entry.risk, rule: entry.ruling.rule.text } : [];
  });
}

/** Undefined if today's rules no longer ask. */
function allowing(team: TeamFile, { agent, action, risk, rule, group }: Asked): Remedy | undefined {
  const lists = rulesOf(team, agent);
  // The timeline has one name of an action, and the rule may have matched another, as a peer's is for its call.
  const patterns = lists.flat().find(({ text }) => text === rule)?.actions ?? [];
  const aliases = patterns.some((pattern) => matches(pattern, action)) ? [] : patterns;
  const rulings = lists.map((list) => decide([list], { name: action, aliases, risk }));
  if (rulings.some((ruling) => ruling?.decision === "deny")) return undefined;
  const asking = lists.flatMap((list, index) =>
    rulings[index]?.decision === "ask" ? list.filter(({ text }) => text === rulings[index]?.rule.text).slice(0, 1) : [],
  );
  if (asking.length === 0) return undefined;

  const approve = team.agents.get(agent)?.approve ?? [];
  const ownLists = lists.slice(lists.length - approve.length).flat();
  const isWider =
    action !== quotable(action) ||
    [action, ...asking.flatMap((own) => (ownLists.includes(own) ? (own.actions ?? []) : []))].some((name) =>
      name.includes("*"),
    );
  if (isWider) return { text: `Narrow "${rule}" yourself, if you wish. No edit would allow this action and no other.` };
  const edits = asking.map((own): NonNullable<Remedy["edits"]>[number] => {
    if (!team.policy || ownLists.includes(own)) {
      const path = ["agents", agent, "approve"];
      return { file: team.path, path, remove: (writtenAt(team, path) as Json[])[ownLists.indexOf(own)] };
    }
    const { path: file, rules } = team.policy;
    const before = parse(readFileSync(file, "utf8"), { merge: true }).rules?.[
      rules.findIndex(({ text }) => text === own.text)
    ];
    // biome-ignore lint/suspicious/noThenProperty: the file's own word, and this object is never awaited
    return { file, path: ["rules"], insert: { agent, action, risk, then: "allow" }, before };
  });
  return {
    text: `Stop asking ${group ?? "the person"} about it.`,
    allows: `${agent} to do "${action}" with any details, and with nobody asked. ${EFFECTS[risk]}`,
    edits,
  };
}

export const findApprovals: Finder = (team, runs) =>
  groupedBy(runs.flatMap(askedIn), ({ agent, action }) => [agent, action]).flatMap((asked) => {
    const [{ agent, action }] = asked;
    const remedy = asked.every(({ answer }) => answer === "approved") && allowing(team, asked[0]);
    // One yes or two are an approval at work, and no sign of anything.
    if (!remedy || asked.length < ENOUGH) return [];
    const summary = `${agent} asked ${asked.length} times to do "${action}", and was approved each time.`;
    return { summary, runs: asked.map(({ run }) => run), remedy };
  });
