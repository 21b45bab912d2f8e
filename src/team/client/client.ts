import { connect } from "../../a2a/client/connect.ts";
import type { Connection, ConnectionSettings, FollowOptions } from "../../a2a/client/connection.ts";
import { localToken } from "../../access/local-token.ts";
import { bearer } from "../../access/peer-credentials.ts";
import { anonymousOf } from "../../config/access-settings.ts";
import type { TeamFile } from "../../config/team-file.ts";
import type { Content } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { suggest } from "../../core/schema/problem.ts";
import { type CallerData, isLongWait } from "../../core/task/extension.ts";
import { toParts } from "../../core/task/parts.ts";
import type { RemoteTask } from "../../core/task/remote-task.ts";
import { EXTENSION, type Message } from "../../core/task/wire.ts";
import { guardedResolver } from "../agent/peer-connection.ts";
import { requireAgent } from "../load.ts";

export interface Request {
  content: Content;
  /** A run to answer if it waits, and otherwise one whose conversation this goes on with. */
  after?: RemoteTask | undefined;
  data?: CallerData | undefined;
}

/** The token of the named client. By default, that of whoever needs no client, or else of the first. */
export function clientToken(team: TeamFile, name?: string): string | undefined {
  const { settings } = team;
  const anonymous = anonymousOf(settings);
  if (anonymous && (name ?? anonymous) === anonymous) return anonymous === "local" ? localToken(team) : undefined;
  const clients = new Map(Object.entries(settings.clients ?? {}));
  const client = name === undefined ? [...clients.values()].find(({ token }) => token) : clients.get(name);
  const token = client?.token?.[0];
  if (token) return token;
  const whom = name === undefined ? "any client" : `a client "${name}"`;
  throw new TeamError("usage", `The team file has no token for ${whom}.`, {
    hint: `Pass one with --token. ${name && clients.size > 0 ? suggest(name, [...clients.keys()]) : ""}`.trim(),
  });
}

/** Who sends an agent an event unless another is named: the first of its `events_from` that needs no sign-in. */
export function eventSender(team: TeamFile, to: string): string | undefined {
  const { url, events_from = [] } = requireAgent(team, to);
  if (!url)
    return events_from.find((name) => team.settings.clients?.[name]?.token || name === anonymousOf(team.settings));
  throw new TeamError("usage", `${to} is not one of the team's own agents, and takes no events.`, {
    hint: "Name an agent that has a role or a run module.",
  });
}

export function clientConnection(
  name: string,
  url: string,
  member: boolean,
  token: string | undefined,
  settings: Pick<ConnectionSettings, "tls" | "portKeys" | "onRetry"> = {},
  timeoutMs?: number,
): Connection {
  return connect({
    name,
    url,
    member,
    ...settings,
    timeoutMs,
    retries: timeoutMs ? 0 : undefined,
    resolve: guardedResolver([]),
    headers: async () => bearer(token),
  });
}

function messageFor({ content, after, data }: Request): Message {
  const question = after?.question?.id;
  const extension = { ...data, question };
  return {
    messageId: newId(),
    role: "ROLE_USER",
    parts: toParts(content),
    contextId: after?.contextId || undefined,
    taskId: question === undefined ? undefined : after?.id,
    metadata: Object.values(extension).some((value) => value !== undefined) ? { [EXTENSION]: extension } : undefined,
  };
}

/** Whether the run needs its person, or will not go on for so long that nobody would stay for it. */
export function isAtRest({ settled, data: { waiting } }: RemoteTask, now: number = Date.now()): boolean {
  return settled || isLongWait(waiting, now);
}

/** Sends a person's request, and follows it until it is at rest. */
export async function request(
  connection: Connection,
  asked: Request,
  options: Partial<FollowOptions> = {},
): Promise<RemoteTask> {
  const start = { message: messageFor(asked), answers: asked.after?.question?.id };
  const task = await connection.follow(start, {
    person: "",
    until: isAtRest,
    signal: new AbortController().signal,
    ...options,
  });
  // Without its team's keys, what a stranger says of a review is only its word.
  if (!connection.member && task.data.review === "passed") task.data.review = "none";
  if (!connection.member) task.data.verdicts &&= task.data.verdicts.map((verdict) => ({ ...verdict, verified: false }));
  return task;
}

/** Where an event goes that names no agent: to the only one with `events_from`, or else to the entry. */
export function eventTaker({ agents, entry }: TeamFile): string {
  const [only, ...others] = [...agents].flatMap(([name, agent]) => (agent.events_from?.length ? name : []));
  return only && others.length === 0 ? only : entry;
}
