/** A limit that keeps ending work. */

import { DEFAULT_LIMITS, type LimitSettings } from "../../config/limit-settings.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { reachedLimit } from "../../core/task/reached-limit.ts";
import { ROLE_LIMITS } from "../../roles/index.ts";
import type { StoredRun } from "../runs/runs.ts";
import { sliceOf } from "../slices.ts";
import { ENOUGH, type Finder, groupedBy, type Remedy } from "./finding.ts";

/** A limit that ends fewer tasks than this is catching runaways, which is its job. */
const MIN_SHARE = 0.2;
/** Nobody knows what work that was cut off would have taken, and twice a tiny limit is still tiny. */
const AT_LEAST: LimitSettings = { ...DEFAULT_LIMITS, tokens: 50_000, cost_usd: 0.25 };

type Key = keyof LimitSettings;

interface Hit {
  run: string;
  agent: string;
  setting: string;
  /** What the limit was then. */
  max: number | undefined;
}

/** A caller fails with its callee's error, so only the agent that met the limit first counts. */
function hitsIn({ task }: StoredRun): Hit[] {
  const hits = task.timeline.flatMap((entry): Hit[] => {
    const setting = entry.type === "task_ended" && entry.error && reachedLimit(entry.error);
    if (!setting) return [];
    const [, amount, seconds] = /The limit of \$?([\d.e-]+)( s )?/.exec(entry.error?.message ?? "") ?? [];
    const own = Object.values(task.data.limits ?? {}).find((limit) => limit.setting === setting)?.max;
    return [
      {
        run: task.id,
        agent: entry.agent,
        setting,
        max: amount ? Math.round(Number(amount) * (seconds ? 1e9 : 1e6)) / 1e6 : own,
      },
    ];
  });
  return groupedBy(hits, ({ setting }) => setting).flatMap((same) =>
    same.filter(({ agent }) => agent === same[0].agent),
  );
}

function written(key: Key, value: number): number | string {
  if (key !== "time") return value;
  return value % 3_600_000 === 0 ? `${value / 3_600_000}h` : `${Math.ceil(value / 60_000)}m`;
}

function raise(team: TeamFile, { setting, agent }: Hit, max: number): Remedy {
  const path = setting.split(".");
  const key = path.at(-1) as Key;
  const raised = Math.max(2 * max, AT_LEAST[key] ?? 0);
  const allows = `more work and spending, up to ${written(key, raised)} where it was ${key === "time" ? `${max / 1000}s` : max}`;
  const set = (at: string[], value: number) => ({ file: team.path, path: at, set: written(key, value) });
  const byRole = [...team.agents.values()].map(({ role = "" }) => (ROLE_LIMITS[role] as LimitSettings)?.[key] ?? 0);
  const ofRun = Math.max(...byRole);
  // The team's setting would also replace the larger limit that a role brings for its whole run.
  const isShared = path.length === 2 && team.settings.limits[key] === undefined && ofRun > raised;
  const own = ["agents", agent, "limits", key];
  if (!isShared) return { text: `Raise ${setting}.`, allows, edits: [set(path, raised)] };
  const text = `Raise ${own.join(".")}, and give ${setting} the value that a whole run has now.`;
  return {
    text,
    allows: `${allows}; any other agent, up to ${written(key, ofRun)}`,
    edits: [set(path, ofRun), set(own, raised)],
  };
}

export const findLimits: Finder = (team, runs) => {
  const standing = groupedBy(runs.flatMap(hitsIn), ({ agent, setting }) => [agent, setting]).flatMap((hits) => {
    const [{ agent, setting }] = hits;
    const limits = team.agents.has(agent) ? Object.values(sliceOf(team, agent, new Map()).limits) : [];
    const owner = /^agents\.([^.]+)\./.exec(setting)?.[1] ?? "";
    if (team.agents.has(owner)) limits.push(...Object.values(sliceOf(team, owner, new Map()).limits));
    const today = limits.find((limit) => limit.setting === setting)?.max;
    return hits.flatMap((hit) => (today !== undefined && today <= (hit.max ?? today) ? { ...hit, today } : []));
  });
  return groupedBy(standing, ({ setting }) => setting).map((hits) => {
    const agents = [...new Set(hits.map(({ agent }) => agent))];
    const tasks = runs.flatMap(({ task }) =>
      task.timeline.filter(({ type, agent }) => type === "task_ended" && agents.includes(agent)),
    );
    const isOften = hits.length >= ENOUGH && hits.length >= MIN_SHARE * tasks.length;
    return {
      summary: `${hits[0].setting} ended ${hits.length} of the ${tasks.length} tasks of ${agents.join(" and ")}.`,
      runs: hits.map(({ run }) => run),
      remedy: isOften ? raise(team, hits[0], hits[0].today) : undefined,
    };
  });
};
