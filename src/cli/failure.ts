import { CommanderError } from "commander";
import { errorInfo, messageOf, TeamError } from "../core/errors.ts";
import { errorText, print, tell } from "./terminal.ts";

/** Faults in what the person typed or wrote, as opposed to a run or a machine that failed. */
const BAD_USAGE =
  /^(usage|invalid_params|person_unknown|cases_invalid|step_not_found|team_file_\w+|run_not_found|approval_not_found|agent_invalid|port_unavailable|restart_needed|skill_unknown|skill_input_invalid)$/;

/** Prints an error without a stack, and gives the exit code. */
export function reportFailure(thrown: unknown, json: boolean): number {
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : 2;
  const error =
    thrown instanceof TeamError
      ? thrown
      : new TeamError("unexpected", messageOf(thrown), {
          hint: "Run it again with A2A_TEAM_DEBUG=1 to see where it happened.",
        });
  tell(errorText(errorInfo(error), process.stderr));
  if (json) print(JSON.stringify({ error: errorInfo(error) }));
  if (process.env.A2A_TEAM_DEBUG) console.error(thrown);
  return BAD_USAGE.test(error.code) ? 2 : 1;
}
