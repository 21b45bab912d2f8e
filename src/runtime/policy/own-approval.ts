import type { ApproveOptions } from "../../core/agent/agent.ts";
import type { Action } from "../../core/policy/action.ts";
import { decide } from "../../core/policy/rules.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Environment } from "../environment.ts";
import type { Operation } from "../journal/operation.ts";
import { awaitApproval, withdrawApproval } from "../operations/approve.ts";
import { questionOf } from "../operations/questions.ts";
import { recordRuling } from "./guard.ts";

/** `task.approve`. A rule that names it may add a group or say no, but never says yes in anyone's place. */
export function approveOperation(
  env: Environment,
  attempt: Attempt,
  action: Action,
  { timeout, by, signal }: ApproveOptions,
): Operation<boolean> {
  const { name, details, key } = action;
  return {
    kind: "approve",
    name,
    identity: [details, key],
    signal,
    async perform(performance) {
      const question = questionOf(attempt, { kind: "approval", text: name, details }, timeout, performance);
      const ruling = decide(env.rules, action, { ifNamed: true });
      if (ruling && ruling.decision !== "allow")
        recordRuling(attempt, performance.key, { ...action, confirm: name }, ruling);
      if (ruling?.decision !== "deny")
        return awaitApproval(env, attempt, { question, branch: performance.branch, by, groups: ruling?.by ?? [] });
      withdrawApproval(attempt, question.id);
      return false;
    },
    restore: (approved) => approved,
  };
}
