/** The tools that an agent is offered as, and the run that a call of one is for. */

import * as z from "zod";
import { skillsOf } from "../../../a2a/card.ts";
import type { Skill } from "../../../core/agent/agent.ts";
import { TeamError } from "../../../core/errors.ts";
import type { Json, JsonObject } from "../../../core/json.ts";
import { runIdOf } from "../../../core/task/handle.ts";
import type { AgentCard, Part } from "../../../core/task/wire.ts";
import { filePart } from "../core/attachments.ts";
import { addressee } from "../core/conversation.ts";
import { parsed, type Visit } from "../core/entrance.ts";
import { answer, handleOf, open, type Run } from "../core/run.ts";
import { keyOf, start } from "../core/start.ts";

const MAX_NAME_CHARS = 60;

const file = z
  .object({
    name: z.string().describe("With its extension"),
    text: z.string().optional(),
    base64: z.string().optional(),
    url: z.string().optional().describe("An http or https address"),
  })
  .refine(
    ({ text, base64, url }) => [text, base64, url].filter((body) => body !== undefined).length === 1,
    "A file has one of text, base64 and url",
  );

const askInput = z.object({
  text: z.string().describe("The request, or the person's answer to a question"),
  files: z.array(file).optional().describe("Attachments, each with one of text, base64 and url"),
  continue: z
    .string()
    .max(100)
    .optional()
    .describe("From an earlier result, to follow it up or to answer its question"),
});

export interface Tool {
  definition: { name: string; title?: string; description: string; inputSchema: object; outputSchema?: object };
  skill?: Skill;
}

/** Clients of the earlier era take only an object, in and out. */
function isForObject(schema: JsonObject | undefined): boolean {
  return schema?.type === "object";
}

function inputSchemaOf(schema: JsonObject): object {
  if (isForObject(schema)) return schema;
  const { $schema, $defs, ...input } = schema;
  return { $schema, $defs, type: "object", properties: { input }, required: ["input"] };
}

function listTools(card: AgentCard): Map<string, Tool> {
  const skills = skillsOf(card);
  const abilities = skills.flatMap(({ description }) => (description === card.description ? [] : `- ${description}`));
  const description = [`Asks ${card.name}: ${card.description}`, ...abilities].join("\n");
  const inputSchema = z.toJSONSchema(askInput, { io: "input" });
  const tools = new Map<string, Tool>([["ask", { definition: { name: "ask", description, inputSchema } }]]);
  for (const skill of skills) {
    if (!skill.input) continue;
    // The models behind most clients take only these characters in a tool's name.
    const stem = skill.id.replace(/[^\w-]/g, "_").slice(0, MAX_NAME_CHARS);
    let name = stem;
    for (let count = 2; tools.has(name); count += 1) name = `${stem}_${count}`;
    const schemas = {
      inputSchema: inputSchemaOf(skill.input),
      ...(isForObject(skill.output) && { outputSchema: skill.output }),
    };
    tools.set(name, { skill, definition: { name, title: skill.name, description: skill.description, ...schemas } });
  }
  return tools;
}

const listed = new WeakMap<AgentCard, Map<string, Tool>>();

export function toolsOf({ services: { extendedCard } }: Visit): Map<string, Tool> {
  const tools = listed.get(extendedCard) ?? listTools(extendedCard);
  listed.set(extendedCard, tools);
  return tools;
}

async function ask(visit: Visit, input: unknown): Promise<Run> {
  const { text, files = [], continue: handle } = parsed(askInput, input);
  const parts: Part[] = files.map(({ name, text = "", base64, url }) =>
    filePart(url ?? base64 ?? Buffer.from(text).toString("base64"), name),
  );
  if (text.trim()) parts.unshift({ text });
  const view = handle ? await open(visit, handle) : undefined;
  if (parts.length === 0) {
    if (view) return { view, joined: true };
    throw new TeamError("invalid_params", "There is nothing to ask.", { hint: "Give the request as `text`." });
  }
  if (view && handle && handle !== runIdOf(handle)) return answer(visit, view, handle, parts);
  const addressed = await addressee(visit, parts, view && handleOf(view));
  return addressed ?? start(visit, { key: keyOf("mcp", handle, parts), parts, contextId: view?.identity.contextId });
}

export function runTool(visit: Visit, { skill }: Tool, input: Record<string, unknown>): Promise<Run> {
  if (!skill) return ask(visit, input);
  const data = (isForObject(skill.input) ? input : (input.input ?? null)) as Json;
  const parts = [{ data, mediaType: "application/json" }];
  return start(visit, { key: keyOf("mcp skill", skill.id, data), parts, data: { skill: skill.id } });
}
