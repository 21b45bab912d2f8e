import { hasCode, TeamError } from "../../core/errors.ts";
import { sleep } from "../../core/waiting.ts";
import type { TeamOption } from "../program.ts";
import { tell } from "../terminal.ts";
import { runningUp } from "../up-record.ts";

/** For the processes to end, once their time to drain is over. */
const EXIT_MS = 30_000;
const QUIET_MS = 2000;

export async function down({ team }: TeamOption): Promise<void> {
  const running = await runningUp(team);
  if (!running) return tell("The team is not up.");
  try {
    process.kill(running.pid, "SIGTERM");
  } catch (error) {
    if (hasCode(error, "EPERM")) {
      throw new TeamError("state_not_yours", "This team was started by another account.", {
        hint: "Run the command as that account.",
      });
    }
    // It was already stopping, and has ended since it answered.
    if (!hasCode(error, "ESRCH")) throw error;
  }
  const { drainMs = 0 } = running;
  const deadline = Date.now() + drainMs + EXIT_MS;
  const notice = setTimeout(tell, QUIET_MS, `Waiting for the calls in flight, for up to ${drainMs / 1000} s.`);
  while (await runningUp(team)) {
    if (Date.now() > deadline) {
      throw new TeamError("stop_failed", `The team has not stopped after ${(drainMs + EXIT_MS) / 1000} s.`, {
        hint: `End process ${running.pid}; its agents end with it, and their tasks resume at the next start.`,
      });
    }
    await sleep(50);
  }
  clearTimeout(notice);
  tell("The team is down. Unfinished runs resume at the next `a2a-team up`.");
}
