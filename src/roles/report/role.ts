import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { defineAgent } from "../../core/agent/define-agent.ts";
import { type Problem, suggest } from "../../core/schema/problem.ts";
import { filePath, oneOrMany } from "../../core/schema/values.ts";
import { FORMATS } from "../formats/names.ts";
import { abilityTag } from "../peers/abilities.ts";
import { KINDS } from "./kinds.ts";

const keys = {
  templates: z.record(z.string().trim().min(1), filePath).default({}).describe("Your own Markdown templates, by name"),
  template: z.string().default("research-report").describe("The template for a request that names none"),
  formats: oneOrMany(z.enum(FORMATS))
    .default(["md"])
    .describe("The files that it delivers, unless a request asks for others"),
  instruction: z.string().optional().describe("Added to what the model is told about writing reports"),
};

export type ReportOptions = z.output<z.ZodObject<typeof keys>>;

export const report = defineAgent({
  description: "Turns findings or notes into a report, as a Markdown or Word file with numbered references",
  skills: [
    {
      id: "report",
      name: "Report",
      description:
        "An executive summary, a research report, a technical report or meeting minutes, from what it is given",
      tags: [
        abilityTag("report"),
        "executive summary",
        "research report",
        "technical report",
        "meeting minutes",
        "보고서",
        "회의록",
        "리포트",
      ],
      examples: [
        "Write meeting minutes from these notes: Attendees: design, sales. Decision: launch in May.",
        "다음 메모로 요약 보고서를 작성해 줘: 3분기 매출이 12% 늘었다.",
      ],
    },
  ],
  revision: 2,
  options: z.object(keys),
  validate({ templates, template }, { dir }) {
    const problems = Object.entries(templates).flatMap(([name, path]): Problem[] =>
      existsSync(resolve(dir, path))
        ? []
        : [{ path: ["templates", name], message: `There is no file ${path} beside the team file` }],
    );
    const known = [...Object.keys(KINDS), ...Object.keys(templates)];
    if (!known.includes(template))
      problems.push({ path: ["template"], message: `There is no template "${template}". ${suggest(template, known)}` });
    return problems;
  },
  open: async (options, context) => (await import("./agent.ts")).reportAgent(options, context),
  run: (task, _options, agent) => agent(task),
});
