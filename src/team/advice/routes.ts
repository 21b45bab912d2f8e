/** Requests that one agent turned down or failed at, and that another then did. */

import type { TeamFile } from "../../config/team-file.ts";
import type { Peer } from "../../core/agent/agent.ts";
import { textOf } from "../../core/task/parts.ts";
import { router } from "../../roles/peers/routing/router.ts";
import { subjectWords } from "../../roles/wording/sentences.ts";
import { requireAgent } from "../load.ts";
import type { StoredRun } from "../runs/runs.ts";
import { describeAgent } from "../slices.ts";
import { ENOUGH, type Finder, groupedBy, quotable, type Remedy, writtenAt } from "./finding.ts";

const MAX_WORDS = 5;
const COMPARED_CHARS = 200;

interface Request {
  run: string;
  /** Absent where a person chose the agent. */
  caller: string | undefined;
  agent: string;
  text: string;
  isDone: boolean;
}

function requestsIn({ agent, row, task }: StoredRun): Request[] {
  const gist = (text: string): string => quotable((text.trim().split("\n")[0] ?? "").slice(0, COMPARED_CHARS));
  const run = task.id;
  const ends = new Map(
    task.timeline.flatMap((entry) => (entry.type === "call_ended" ? [[entry.call, entry.state]] : [])),
  );
  const calls = task.timeline.flatMap((entry): Request[] => {
    const state = entry.type === "call_started" && ends.get(entry.call);
    if (!state || state === "canceled") return [];
    const text = gist(textOf(entry.message.parts));
    return [{ run, caller: entry.agent, agent: entry.peer, text, isDone: state === "completed" }];
  });
  const asked = { run, caller: undefined, agent, text: gist(row.title), isDone: true };
  return task.state === "completed" ? [...calls, asked] : calls;
}

/** The caller's choice among its peers' cards, with one of them changed. */
function routerOf(team: TeamFile, caller: string, changed?: Peer): (request: Request) => string | undefined {
  const { calls, fallback }: { calls: { agent: string }[]; fallback?: string[] } = requireAgent(team, caller);
  const cards = calls.map(({ agent }) =>
    agent === changed?.name ? changed : describeAgent(agent, requireAgent(team, agent)),
  );
  const route = router();
  return ({ text }) => route(cards, text, { fallback }).peer?.name ?? cards[0]?.name;
}

/** A card is public, so it gets only words that several requests share, and never a request. */
function sharedWords(wrong: readonly Request[], others: readonly Request[]): string[] {
  const wordsOf = (texts: string[]): string[] =>
    texts.flatMap((text) => [...new Set(subjectWords(text.toLowerCase()))]);
  const taken = new Set(wordsOf(others.map(({ text }) => text)));
  const words = wordsOf([...new Set(wrong.map(({ text }) => text))]).filter(
    (word) => /^\p{L}+$/u.test(word) && !taken.has(word),
  );
  const repeated = new Set(wrong.map(({ text }) => text)).size > 1 ? 2 : 1;
  const common = groupedBy(words, (word) => word).filter((uses) => uses.length >= repeated);
  return common
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_WORDS)
    .map(([word]) => word);
}

/** Tried on the past requests first: all the wrong ones must then go right, and none that went right may move. */
function reword(team: TeamFile, caller: string, right: string, wrong: Request[], others: Request[]): Remedy {
  const settings = requireAgent(team, right);
  const card = describeAgent(right, settings);
  const words = sharedWords(wrong, others);
  const sentence = `Takes requests about ${words.join(", ")}.`;
  const said = String(writtenAt(team, ["agents", right, "description"]) ?? (settings.role ? card.description : ""));
  const description = `${said.trim().replace(/[^.]$/, "$&.")} ${sentence}`.trim();
  const skill = { id: `also-${words[0]}`, name: sentence, description: sentence, tags: words };
  const listed = settings.skills?.length;
  const skills = listed
    ? { path: ["skills"], insert: { id: skill.id, description: sentence, tags: words } }
    : { path: ["skills"], set: [{ id: right, description, tags: words }] };
  const candidates = [
    { edit: { path: ["description"], set: description }, changed: { description } },
    {
      edit: skills,
      changed: { skills: listed ? [...card.skills, skill] : [{ ...skill, id: right, name: right, description }] },
    },
  ];
  const before = routerOf(team, caller);
  const found = candidates.find(({ changed }) => {
    const after = routerOf(team, caller, describeAgent(right, { ...settings, ...changed }));
    return (
      wrong.every((request) => after(request) === right) &&
      others.every((request) => after(request) === before(request))
    );
  });
  if (!found || words.length === 0) return { text: `Say in the description of ${right} that it takes such requests.` };
  return {
    text: `Put the words that these requests share on the card of ${right}.`,
    allows: `whoever reads that card to see the words ${words.join(", ")}`,
    edits: [{ file: team.path, ...found.edit, path: ["agents", right, ...found.edit.path] }],
  };
}

export const findRoutes: Finder = (team, runs) => {
  const requests = runs.flatMap(requestsIn);
  const doers = new Map(
    groupedBy(
      requests.filter(({ isDone }) => isDone),
      ({ text }) => text,
    ).map((same) => [same[0].text, new Set(same.map(({ agent }) => agent))]),
  );
  const misses = requests.flatMap((request) => {
    const { role, calls = [] } = team.agents.get(request.caller ?? "") ?? {};
    const able = doers.get(request.text);
    // An agent that has done the very same request at another time was not the wrong one.
    if (
      request.isDone ||
      !role ||
      !request.text ||
      able?.has(request.agent) ||
      !calls.some(({ agent }) => agent === request.agent)
    )
      return [];
    const right = calls.find(({ agent }) => able?.has(agent))?.agent;
    return right ? { ...request, caller: request.caller ?? "", right } : [];
  });
  return groupedBy(misses, ({ caller, right }) => [caller, right]).flatMap((same) => {
    const [{ caller, right }] = same;
    const route = routerOf(team, caller);
    const wrong = same.filter((request) => route(request) !== right);
    if (wrong.length === 0) return [];
    const others = requests.filter((request) => request.caller === caller && request.isDone && request.agent !== right);
    const tried = [...new Set(wrong.map(({ agent }) => agent))].join(" or ");
    return {
      summary: `${caller} gave ${tried} ${wrong.length} of its requests in vain, and ${right} did the same ones.`,
      runs: wrong.map(({ run }) => run),
      remedy: wrong.length >= ENOUGH ? reword(team, caller, right, wrong, others) : undefined,
    };
  });
};
