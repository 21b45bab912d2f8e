/** Tells which team a task in a shared store belongs to. A task does not name its team, so its traces decide. */

import type { TeamOutline } from "../../config/team-outlines.ts";
import { isObject } from "../../core/json.ts";
import { callerData } from "../../core/task/extension.ts";
import { isClient, personOf } from "../../core/task/owner.ts";
import type { Store } from "../../store/store.ts";

export interface Traces {
  id: string;
  agent: string;
  owner: string;
  contextId: string;
  /** The client's task that led to it, or itself. */
  run: string;
  /** The agents that called it or worked on it. */
  agents: string[];
}

export interface StoredTask<Team> extends Traces {
  /** Undefined when no team has its agent any more. */
  team: Team | undefined;
  /** It is a client's run, and several teams fit it. */
  isGuess: boolean;
}

export function agentsOf({ written }: TeamOutline): Record<string, unknown> {
  return isObject(written.agents) ? written.agents : {};
}

export async function tasksIn(store: Store, agent: string): Promise<Traces[]> {
  const tasks: Traces[] = [];
  for (const owner of new Set((await store.counts()).map((count) => count.owner))) {
    for (const { id, contextId } of await store.list({ owner, limit: await store.count({ owner }) })) {
      const agents = new Set(isClient(owner) ? [] : owner.split(":").slice(1, 2));
      let run = id;
      for (const event of await store.events(id)) {
        if (event.type === "entry_relayed") agents.add(event.entry.agent);
        if (event.type === "task_submitted" && !isClient(owner)) run = callerData(event.message).parent?.run ?? id;
      }
      tasks.push({ id, agent, owner, contextId, run, agents: [...agents] });
    }
  }
  return tasks;
}

function admits({ written: { clients, anonymous } }: TeamOutline, person: string): boolean {
  const [client = ""] = person.split("/");
  return (isObject(clients) && Object.hasOwn(clients, client)) || person === (anonymous ?? (!clients && "local"));
}

function exposes(team: TeamOutline, agent: string): boolean {
  const settings = agentsOf(team)[agent];
  return (team.written.entry ?? Object.keys(agentsOf(team))[0]) === agent || (isObject(settings) && !!settings.expose);
}

/** The teams that fit best. A test that no team passes says nothing, since a file may have changed since. */
function fitting<Team extends TeamOutline>(teams: readonly Team[], task: Traces, agents: readonly string[]): Team[] {
  const has = (team: Team, agent: string): boolean => Object.hasOwn(agentsOf(team), agent);
  const tests: ((team: Team) => boolean)[] = [
    (team) => admits(team, personOf(task.owner)),
    (team) => !isClient(task.owner) || exposes(team, task.agent),
    ...agents.map((agent) => (team: Team) => has(team, agent)),
    (team) => !team.written.store,
  ];
  let left = teams.filter((team) => has(team, task.agent));
  for (const passes of tests) if (left.some(passes)) left = left.filter(passes);
  return left;
}

/** A conversation stays together, and a run keeps the tasks that it started. Of teams that fit alike, the first wins. */
export function attributeTasks<Team extends TeamOutline>(
  tasks: readonly Traces[],
  teams: readonly Team[],
): StoredTask<Team>[] {
  const conversationOf = ({ agent, owner, contextId }: Traces): string => JSON.stringify([agent, owner, contextId]);
  const involved = new Map<string, Set<string>>();
  for (const task of tasks) {
    involved.set(conversationOf(task), new Set([...(involved.get(conversationOf(task)) ?? []), ...task.agents]));
  }
  const fits = new Map(
    tasks.map((task) => [task.id, fitting(teams, task, [...(involved.get(conversationOf(task)) ?? [])])]),
  );
  return tasks.map((task) => {
    const own = fits.get(task.id) ?? [];
    const [ofRun] = fits.get(task.run) ?? [];
    const team = ofRun && Object.hasOwn(agentsOf(ofRun), task.agent) ? ofRun : own[0];
    return { ...task, team, isGuess: isClient(task.owner) && own.length > 1 };
  });
}
