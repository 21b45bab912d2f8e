import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Task } from "../../core/agent/agent.ts";
import { messageOf, TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import { suggest } from "../../core/schema/problem.ts";
import { utf8Text } from "../../core/text/encoding.ts";
import type { Language } from "../../core/text/language.ts";
import { templateAskedFor } from "../wording/report-kinds.ts";
import { KINDS } from "./kinds.ts";
import type { ReportOptions } from "./role.ts";

export interface Template {
  /** What a report made from it is called. */
  label: string;
  /** Markdown with `{{slots}}`. */
  text: string;
}

async function readTemplate(dir: string, path: string): Promise<string> {
  try {
    return utf8Text(await readFile(resolve(dir, path)))
      .replace(/\r\n?/g, "\n")
      .normalize();
  } catch (error) {
    throw new TeamError("template_invalid", `The template ${path} cannot be read: ${messageOf(error).split(",")[0]}.`, {
      hint: "Save it beside the team file, as Markdown in UTF-8.",
    });
  }
}

interface Asked {
  request: string;
  language: Language;
  dir: string;
}

async function templateNamed(name: string, { language, dir }: Asked, options: ReportOptions): Promise<Template> {
  const path = new Map(Object.entries(options.templates)).get(name);
  const kind = new Map(Object.entries(KINDS)).get(name);
  const label = kind?.name[language] ?? name;
  if (path) return { label, text: await readTemplate(dir, path) };
  if (!kind) {
    const hint = suggest(name, [...Object.keys(KINDS), ...Object.keys(options.templates)]);
    throw new TeamError("invalid_params", `There is no template "${name}".`, { hint });
  }
  const sections = kind.sections.map(([heading, slot]) => `## ${heading[language]}\n\n{{${slot}}}`);
  return { label, text: ["# {{title}}", "{{date}}", ...sections].join("\n\n") };
}

/** The template to use, and the others that a model may take in its place. The wording chooses only with no model. */
export async function templatesFor(
  task: Task,
  asked: Asked,
  options: ReportOptions,
): Promise<{ template: Template; others: Template[] }> {
  const { data } = task.input;
  const load = (name: string): Promise<Template> => templateNamed(name, asked, options);
  if (isObject(data) && typeof data.template === "string") return { template: await load(data.template), others: [] };
  const own = Object.keys(options.templates);
  if (!task.hasModel)
    return { template: await load(templateAskedFor(asked.request, own) ?? options.template), others: [] };
  const others = [...new Set([...own, ...Object.keys(KINDS)])].filter((name) => name !== options.template);
  return { template: await load(options.template), others: await Promise.all(others.map(load)) };
}
