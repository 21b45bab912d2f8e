/** Takes an erasure to every agent of a team. */

import type { TeamFile } from "../../config/team-file.ts";
import { messageOf, TeamError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { type ErasedRun, type Erasure, type ErasureReport, isEmpty, type Listing } from "../../core/task/erasure.ts";
import { askAsOperator } from "../client/operator.ts";
import { enterPastSpending, requirePerson } from "../runs/usage.ts";
import type { Addresses } from "../slices.ts";
import { openIdleStores, type Place } from "./idle-stores.ts";

export interface ErasureRequest {
  subject: { run: string } | { person: string };
  /** The only person whose things may go. An admin has none. */
  only?: string | undefined;
  /** Otherwise it lists what would go. */
  isConfirmed: boolean;
}

type Surveyed = Place & { has: Listing };

function agentAt(team: TeamFile, name: string, address: string): Place {
  const ask = async <Answer>(path: string, erasure?: Erasure): Promise<Answer> =>
    JSON.parse(String(await askAsOperator(team, name, address, path, erasure && JSON.stringify(erasure))));
  return {
    name,
    personOf: (run) => ask(`runs/${encodeURIComponent(run)}/person`),
    list: (erasure) => ask("erasures/list", erasure),
    stop: (erasure) => ask("erasures/stop", erasure),
    finish: (erasure) => ask("erasures/finish", erasure),
  };
}

async function erasureOf(places: readonly Place[], { subject, only }: ErasureRequest): Promise<Erasure> {
  const own = { id: newId(), at: Date.now() };
  const mayErase = (person: string): boolean => only === undefined || person === only;
  if ("person" in subject) {
    if (mayErase(subject.person)) return { ...own, person: subject.person };
    throw new TeamError("forbidden", `${only} is no admin, and may erase nobody else.`, {
      hint: "Set `admin: true` on this client in the team file.",
    });
  }
  const { run } = subject;
  const person = (await Promise.all(places.map((place) => place.personOf(run)))).find((found) => found !== null);
  if (person && mayErase(person)) return { ...own, person, runs: [run] };
  throw new TeamError("run_not_found", `There is no run ${run}.`, { hint: "`a2a-team runs` lists them." });
}

/** A run that one agent adds has tasks at the others, so all are asked until none has more to add. */
async function survey(places: readonly Place[], erasure: Erasure): Promise<[Erasure, Surveyed[]]> {
  const found = await Promise.all(places.map(async (place) => ({ ...place, has: await place.list(erasure) })));
  const runs = [...new Set(found.flatMap(({ has }) => has.runs))];
  return runs.length > (erasure.runs?.length ?? 0) ? survey(places, { ...erasure, runs }) : [erasure, found];
}

/** Each place takes its step, whatever becomes of the others. */
async function atEach(places: readonly Place[], step: "stop" | "finish", erasure: Erasure): Promise<string[]> {
  const failures: string[] = [];
  await Promise.all(
    places.map((place) => place[step](erasure).catch((error) => failures.push(`${place.name}: ${messageOf(error)}`))),
  );
  return failures;
}

async function carryOut(places: readonly Surveyed[], erasure: Erasure): Promise<void> {
  // Where the runs began comes last. So until every agent has the erasure on record, it can be asked for again.
  const isHome = ({ has }: Surveyed): boolean => has.own.length > 0;
  for (const group of [places.filter((place) => !isHome(place)), places.filter(isHome)]) {
    const failures = await atEach(group, "stop", erasure);
    if (failures.length > 0) throw unfinished(failures, "Mend the cause, and erase it again.");
  }
  const failures = await atEach(places, "finish", erasure);
  if (failures.length > 0)
    throw unfinished(failures, "It is on record. The agent tries again while it runs, and at its next start.");
}

function unfinished(failures: readonly string[], hint: string): TeamError {
  return new TeamError("erasure_unfinished", `Not everything is erased yet. ${failures.join(" ")}`, { hint });
}

/** Every agent must be up at its address. Nothing is changed until each has said what it has. */
export async function erase(team: TeamFile, addresses: Addresses, request: ErasureRequest): Promise<ErasureReport> {
  const closes: (() => Promise<void>)[] = [];
  try {
    const agents = [...addresses].map(([name, address]) => agentAt(team, name, address));
    const all = [...agents, ...(await openIdleStores(team, (close) => closes.unshift(close)))];
    const [erasure, places] = await survey(all, await erasureOf(all, request));
    const holders = places.filter(({ has }) => !isEmpty(has));
    if (holders.length === 0) await requirePerson(team, erasure.person);
    if (request.isConfirmed) await enterPastSpending(team).then(() => carryOut(places, erasure));
    // What `store copy` has left holds the same runs again.
    const runs = new Map<string, ErasedRun>();
    for (const { name, has } of holders) {
      for (const own of has.own) if (!runs.has(own.run)) runs.set(own.run, { ...own, agent: name });
    }
    return {
      person: erasure.person,
      erased: request.isConfirmed,
      runs: [...runs.values()],
      agents: holders.map(({ name, has: { own, runs, ...holdings } }) => ({ agent: name, ...holdings })),
      warnings: holders.flatMap(({ warning }) => warning ?? []),
    };
  } finally {
    for (const close of closes) await close();
  }
}
