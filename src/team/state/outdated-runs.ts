import type { TeamFile } from "../../config/team-file.ts";
import { isClient } from "../../core/task/owner.ts";
import { type UnfinishedTask, unfinishedTasks } from "../../store/unfinished.ts";

export interface OutdatedRun {
  /** The run's id or, where no run has heard of the task yet, the task's own. */
  id: string;
  title: string;
  /** Those that have changed. */
  agents: Set<string>;
}

/** The runs with an unfinished task that began under another revision of its agent than `revisions` gives. */
export async function outdatedRuns(team: TeamFile, revisions: ReadonlyMap<string, number>): Promise<OutdatedRun[]> {
  const { name: teamName, store } = team.settings;
  const outdated: [agent: string, task: UnfinishedTask][] = [];
  const runOfTask = new Map<string, UnfinishedTask>();
  for (const [name, revision] of revisions) {
    for (const task of await unfinishedTasks({ team: teamName, name, stateDir: team.stateDir, store })) {
      for (const event of task.events) {
        if (event.type === "task_submitted" && (event.revision ?? 1) !== revision) outdated.push([name, task]);
        if (event.type === "entry_relayed" && isClient(task.owner)) runOfTask.set(event.entry.task, task);
      }
    }
  }
  const runs = new Map<string, OutdatedRun>();
  for (const [agent, task] of outdated) {
    const { id, title } = runOfTask.get(task.id) ?? task;
    runs.set(id, { id, title, agents: new Set(runs.get(id)?.agents).add(agent) });
  }
  return [...runs.values()];
}
