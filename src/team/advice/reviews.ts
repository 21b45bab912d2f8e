/** A check that keeps failing, and a requirement that keeps being missed. */

import type { TeamFile } from "../../config/team-file.ts";
import { isObject } from "../../core/json.ts";
import { excerpt } from "../../core/text/excerpt.ts";
import type { CheckResult } from "../../review/report.ts";
import { type Finder, quotable, writtenAt } from "./finding.ts";
import { instructionOf, recurring } from "./recurring.ts";

const REQUIREMENTS = "requirements";

const LESSONS: Record<string, string> = {
  syntax: "Deliver whole files that compile.",
  lint: "Leave no unused import or variable, and nothing else that a linter reports.",
  docstrings: "Give each public function and class a doc comment (docstring).",
  tests: "Deliver tests with the code, and make sure that they pass.",
  strength: "Write tests that would fail if the code were wrong or missing.",
};

/** What the reviewer's own settings ask for. A finding's words may be a stranger's, and never become an instruction. */
function lessonOf(team: TeamFile, reviewer: string, name: string): string | undefined {
  if (Object.hasOwn(LESSONS, name)) return LESSONS[name];
  const checks = [writtenAt(team, ["agents", reviewer, "checks"])].flat().filter(isObject);
  const criteria = checks.flatMap(({ rubric }) => (typeof rubric === "string" ? rubric.trim() : []));
  if (name === "rubric") return criteria.length > 0 ? `Your work is judged by this: ${criteria.join(" ")}` : undefined;
  const check = checks.find((own) => [own.name, own.command, own.suite, own.suite && "suite"].includes(name));
  return check && `Your work must pass \`${check.command ?? check.suite}\`.`;
}

export const findChecks: Finder = (team, runs) => {
  const having = (outcome: string) => (check: CheckResult) => (check.outcome === outcome ? [check.name] : []);
  const rejecting = (check: CheckResult): string[] => (check.name === REQUIREMENTS ? [] : having("rejected")(check));
  return [
    ...recurring(team, runs, rejecting, (name, { reviewer }) => ({
      what: `The check ${name} of ${reviewer} failed`,
      lesson: lessonOf(team, reviewer, name),
    })),
    ...recurring(team, runs, having("unchecked"), (name, { reviewer, rounds }) => {
      const { summary, hint } =
        rounds.flat().find((check) => check.name === name && check.outcome === "unchecked") ?? {};
      return {
        what: `The check ${name} of ${reviewer} could not run`,
        advice: `${summary} ${hint ?? "`a2a-team check` says what it needs."}`,
      };
    }),
  ];
};

export const findRequirements: Finder = (team, runs) => {
  const missed = ({ items = [] }: CheckResult): string[] =>
    items.flatMap(({ requirement, met }) =>
      met === false ? excerpt(quotable(requirement).replace(/\.$/, ""), 200) : [],
    );
  const same = recurring(team, runs, missed, (requirement) => ({
    what: `The requirement "${requirement}" was missed`,
    lesson: `Requests often require this, so check it before you answer: ${requirement}.`,
  })).filter(({ remedy }) => remedy);
  if (same.length > 0) return same;
  const told = [...team.agents.keys()].map((agent) => instructionOf(team, agent)).join("\n");
  return recurring(
    team,
    runs,
    (check) => missed(check).flatMap((requirement) => (told.includes(requirement) ? [] : REQUIREMENTS)),
    () => ({
      what: "Some requirement was missed",
      lesson: "Before you answer, go through the request's requirements one by one, and meet each.",
    }),
  );
};
