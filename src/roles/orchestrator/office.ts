/**
 * What the office roles are asked for, in so many words, and the plans that follow with no model. Their cards
 * cannot decide this, since file, report and internet are also what company rules are about.
 */

import { certaintyOf } from "../wording/effects.ts";
import { fetchingFor, isAboutFolder } from "../wording/files.ts";
import { clausesOf, ordersReport, partsOf, subjectOf } from "../wording/reports.ts";
import { HEAD_CHARS, ordersMaking, subjectWords } from "../wording/sentences.ts";
import { forbidsWeb, IN_DOCUMENTS, ON_WEB, queryOf, suggestsWebSearch } from "../wording/web.ts";
import type { Job } from "./job.ts";
import type { Step } from "./plan.ts";

const ASKS_FOR: Record<string, (head: string, hasFiles: boolean) => boolean> = {
  report: ordersReport,
  web: suggestsWebSearch,
  files: isAboutFolder,
};

/** Undefined for a role that is not one of these. */
export function asksFor(role: string | undefined, request: string, hasFiles = false): boolean | undefined {
  return ASKS_FOR[role ?? ""]?.(partsOf(request.trim().slice(0, HEAD_CHARS).normalize()).head, hasFiles);
}

/** Looking up, reporting and saving, in that order, or indexing a folder. Undefined for any other request. */
export function officePlan({ task, settings, say, request, requirements }: Job): Step[] | undefined {
  const text = request.text.trim().normalize();
  const { head, notes, aspects } = partsOf(text);
  if (head.length > HEAD_CHARS) return undefined;
  const peerFor = (role: string): string | undefined =>
    [...settings.fallback, ...task.peers.map(({ name }) => name)].find((name) => settings.roles.get(name) === role);
  const [docs, web, report, files] = ["docs", "web", "report", "files"].map(peerFor);
  const attachments = request.files ?? [];
  const steps: Step[] = [];
  const add = (id: string, agent: string, instruction: string, rest: Partial<Step> = {}): void => {
    const needs = steps.filter((step) => !steps.some((other) => other.needs.includes(step.id))).map((step) => step.id);
    steps.push({
      id,
      agent,
      instruction,
      needs,
      files: steps.length === 0 ? attachments : [],
      requirements: [],
      fallback: [],
      ...rest,
    });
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

  const hasMaterial = notes !== "" || attachments.length > 0 || request.data !== undefined;
  const sought = lookup ?? (hasMaterial ? undefined : subjectOf(reporting ?? ""));
  if (sought && subjectWords(sought).length > 0) {
    const named = [IN_DOCUMENTS.test(sought) && docs, ON_WEB.test(sought) && !forbidsWeb(text) && web].filter(
      (agent) => typeof agent === "string",
    );
    if (!web && asksFor("web", sought)) task.warn(say.noWeb);
    const usual =
      lookup && asksFor("files", lookup, attachments.length > 0) ? files : (settings.fallback[0] ?? docs ?? web);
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
