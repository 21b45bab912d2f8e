/** The plans of several steps that need no model. */

import { type Ability, can } from "../../peers/abilities.ts";
import { abilitiesAskedFor } from "../../wording/abilities.ts";
import { certaintyOf } from "../../wording/effects.ts";
import { fetchingFor } from "../../wording/files.ts";
import { clausesOf, ordersReport, partsOf, subjectOf } from "../../wording/reports.ts";
import { HEAD_CHARS, ordersMaking, subjectWords } from "../../wording/sentences.ts";
import { forbidsWeb, placesIn, queryOf } from "../../wording/web.ts";
import { cardOf, type RequestContext } from "../context.ts";
import { lastSteps, type PlanStep } from "../plan.ts";

/** Looking up, reporting and saving, in that order, or indexing a folder. Undefined for any other request. */
export function chainOf(context: RequestContext): PlanStep[] | undefined {
  const { task, settings, say, request, requirements } = context;
  const text = request.text.trim().normalize();
  const { head, notes, aspects } = partsOf(text);
  if (head.length > HEAD_CHARS) return undefined;
  const peerFor = (ability: Ability): string | undefined =>
    [...settings.fallback, ...task.peers.map(({ name }) => name)].find((name) => can(cardOf(context, name), ability));
  const [docs, web, report, files] = (["documents", "web-search", "report", "files"] as const).map(peerFor);
  const attachments = request.files ?? [];
  const steps: PlanStep[] = [];
  const add = (id: string, agent: string, instruction: string, rest: Partial<PlanStep> = {}): void => {
    const needs = lastSteps(steps).map((step) => step.id);
    const given = steps.length === 0 ? attachments : [];
    steps.push({ id, agent, instruction, needs, files: given, requirements: [], fallback: [], ...rest });
  };

  const fetching = attachments.length === 0 && fetchingFor(head);
  if (docs && files && fetching) {
    add("fetch", files, fetching);
    add("index", docs, head);
    return steps;
  }

  const clauses = clausesOf(head);
  const saving = files && clauses.length > 1 && certaintyOf("save", clauses.at(-1) ?? "") ? clauses.pop() : undefined;
  const reporting = report && ordersReport(clauses.at(-1) ?? "") ? clauses.pop() : undefined;
  const [lookup, ...others] = clauses;
  if (others.length > 0 || (lookup && (ordersMaking(lookup) || (saving && !reporting)))) return undefined;

  const hasMaterial = notes !== "" || attachments.length > 0 || request.data !== undefined || context.earlier;
  const sought = lookup ?? (hasMaterial ? undefined : subjectOf(reporting ?? ""));
  if (sought && subjectWords(sought).length > 0) {
    const places = placesIn(sought);
    const asked = abilitiesAskedFor(sought, attachments.length > 0);
    const named = [places.documents && docs, places.web && !forbidsWeb(text) && web].flatMap((agent) => agent || []);
    if (!web && asked.includes("web-search")) task.warn(say.noWeb);
    const usual = lookup && asked.includes("files") ? files : (settings.fallback[0] ?? docs ?? web);
    if (named.length > 0) for (const agent of named) add(`search-${agent}`, agent, queryOf(sought), { needs: [] });
    else if (usual) add("search", usual, usual === files ? sought : queryOf(sought), { fallback: settings.fallback });
    for (const [index, aspect] of aspects.entries())
      if (docs) add(`aspect-${index + 1}`, docs, `${queryOf(sought)} ${aspect}`, { needs: [] });
  }
  if (report && reporting)
    add("report", report, reporting + text.slice(head.length), { files: attachments, requirements });
  if (files && saving) add("save", files, saving);
  return steps.length > 1 ? steps : undefined;
}
