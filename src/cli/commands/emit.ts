import { eventPath } from "../../core/task/sent-event.ts";
import type { Receipt } from "../../runtime/events.ts";
import { eventSender, eventTaker } from "../../team/client/client.ts";
import { parseData } from "../data-part.ts";
import { openTeam } from "../open-team.ts";
import { post } from "../post.ts";
import type { TeamOption } from "../program.ts";
import type { Credentials } from "../reach.ts";
import { print, printJson } from "../terminal.ts";

interface EmitOptions extends TeamOption, Credentials {
  to?: string;
  data?: string;
  key?: string;
  json?: boolean;
}

const OUTCOMES: Record<Receipt["outcome"], string> = {
  delivered: "was delivered",
  kept: "is kept for the first task that waits for it",
  repeated: "was sent before with this key, and counts once",
};

export async function emit(name: string, options: EmitOptions): Promise<void> {
  const posting = {
    path: eventPath(name),
    body: parseData(options.data) ?? {},
    // A header holds only ASCII.
    headers: options.key ? { "idempotency-key": options.key.replace(/[^ -~]+/g, encodeURIComponent) } : undefined,
  };
  const team = await openTeam(options.team);
  const to = options.to ?? eventTaker(team);
  const usual = eventSender(team, to);
  const as = options.as ?? (team.settings.clients && process.env.A2A_TEAM_TOKEN ? undefined : usual);
  const receipt = await post<Receipt>(team, to, { ...options, as }, posting);
  if (options.json) printJson(receipt, 2);
  else print(`The event ${receipt.name} to ${to} ${OUTCOMES[receipt.outcome]}.`);
}
