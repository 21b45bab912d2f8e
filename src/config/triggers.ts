/** A team's triggers with their defaults filled in, and what is wrong with them. */

import { messageOf } from "../core/errors.ts";
import type { Json } from "../core/json.ts";
import { type Problem, suggest } from "../core/schema/problem.ts";
import { anonymousOf } from "./access-settings.ts";
import type { TeamSettings } from "./schema.ts";
import { secretsIn } from "./secrets.ts";
import type { TeamFile } from "./team-file.ts";
import { isServed } from "./topology.ts";
import type { WebhookSettings } from "./trigger-settings.ts";
import { secretProblem } from "./webhook-secret.ts";

const CRON_HELP =
  'Write minute, hour, day, month and weekday, such as "0 9 * * MON"; a sixth field before them gives seconds';

interface Common {
  name: string;
  to: string;
  /** Who owns its runs. */
  person: string;
  groups: string[];
  text: string;
  /** Its line in the team file. */
  place: string;
}

export type CronTrigger = Common & { cron: string; timezone: string; data?: Json | undefined };
export type WebhookTrigger = Common & { webhook: WebhookSettings };
export type Trigger = CronTrigger | WebhookTrigger;

/** As `check` and the console show it. */
export type ListedTrigger = { name: string; to: string; as: string } & (
  | { cron: string; timezone: string; next: string[] }
  | { signature: string; url: string }
);

/** The persons of an `oidc` client are named CLIENT/SUBJECT. */
export function clientNameOf(person: string): string {
  return person.replace(/\/.*/s, "");
}

/** Those of an agent that `enabled_if` leaves out are left out with it. */
export function triggersOf(team: TeamFile, agent?: string): Trigger[] {
  return Object.entries(team.settings.triggers ?? {}).flatMap(([name, settings]): Trigger[] => {
    const { to = team.entry, as: person = "local", text = "", cron = "", timezone = "UTC", data, webhook } = settings;
    if (agent === undefined ? team.leftOut.includes(to) : to !== agent) return [];
    const groups = team.settings.clients?.[clientNameOf(person)]?.groups ?? [];
    const common = { name, to, text, person, groups, place: team.placeOf(["triggers", name]) };
    return [webhook ? { ...common, webhook } : { ...common, cron, timezone, data }];
  });
}

/** The key of a Standard Webhooks secret is one without its prefix too. */
export function triggerSecrets(triggers: readonly Trigger[]): string[] {
  const secrets = triggers.flatMap((trigger) => ("webhook" in trigger ? trigger.webhook.secret : []));
  return secrets.flatMap((secret) => secretsIn({ env: { secret, key: secret.replace(/^whsec_/, "") } }));
}

function agentProblem({ agents, leftOut }: TeamFile, to: string): string | undefined {
  const agent = agents.get(to);
  if (!agent) return `There is no agent "${to}". ${suggest(to, [...agents.keys(), ...leftOut])}`;
  if (agent.elsewhere) return `${to} runs from another folder. Put the trigger in the team's file, and export again`;
  if (!isServed(agent)) return `${to} has no process here to keep the trigger. Give it expose: true`;
  return undefined;
}

function ownerProblem(team: TeamSettings, as: string | undefined): string | undefined {
  const { clients = {} } = team;
  const names = Object.keys(clients);
  if ((as ?? "local") === "local" && (!team.clients || anonymousOf(team) === "local")) return undefined;
  if (as === undefined) return `Say with \`as\` which client owns its runs. Expected one of: ${names.join(", ")}`;
  const name = clientNameOf(as);
  if (!Object.hasOwn(clients, name)) {
    const remedy = names.length > 0 ? suggest(name, names) : "Add it under clients, or remove `as`";
    return `There is no client "${name}". ${remedy}`;
  }
  if (!clients[name]?.oidc) return as === name ? undefined : `${name} is one person. Write as: ${name}`;
  return as.length > name.length + 1 ? undefined : `${name} stands for many persons. Name one, as ${name}/SUBJECT`;
}

function zoneProblem(timeZone: string): string | undefined {
  // Intl also takes some abbreviations, and not as people mean them: its BST is Bangladesh's.
  const isName = timeZone.includes("/") || /^(UTC|GMT)$/i.test(timeZone);
  try {
    if (isName && new Intl.DateTimeFormat("en", { timeZone })) return undefined;
  } catch {
    // Reported below.
  }
  const zones = Intl.supportedValuesOf("timeZone");
  const city = `/${timeZone.replace(/.*\//, "").replaceAll(" ", "_")}`.toLowerCase();
  const near = suggest(zones.find((zone) => zone.toLowerCase().endsWith(city)) ?? timeZone, zones);
  const remedy = timeZone.length > 4 && near.endsWith("?") ? near : "Give an IANA name, such as Asia/Seoul or UTC";
  return `There is no time zone "${timeZone}". ${remedy}`;
}

async function cronProblem(line: string): Promise<string | undefined> {
  const { cronTimes } = await import("../core/cron.ts");
  const fields = line.trim().split(/\s+/).length;
  // The library would take a line with a colon for a date.
  if (line.includes(":")) return `A cron line has no colon. ${CRON_HELP}`;
  if (!/^\s*@/.test(line) && fields !== 5 && fields !== 6) return `Expected five or six fields. ${CRON_HELP}`;
  try {
    if (cronTimes(line, "UTC")(Date.now()) < Infinity) return undefined;
    return "This line never fires, since none of its months has such a day. Correct the day; L is a month's last";
  } catch (error) {
    return `${messageOf(error).replace(/^CronPattern: |\.$/g, "")}. ${CRON_HELP}`;
  }
}

export async function triggerProblems(team: TeamFile, trigger: Trigger): Promise<Problem[]> {
  const at = (message: string | undefined, ...path: string[]): Problem[] =>
    message ? [{ path: ["triggers", trigger.name, ...path], message }] : [];
  return [
    ...at(agentProblem(team, trigger.to), "to"),
    ...at(ownerProblem(team.settings, team.settings.triggers?.[trigger.name]?.as), "as"),
    ...("webhook" in trigger
      ? at(secretProblem(trigger.webhook), "webhook", "secret")
      : [...at(await cronProblem(trigger.cron), "cron"), ...at(zoneProblem(trigger.timezone), "timezone")]),
  ];
}
