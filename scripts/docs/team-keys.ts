/** The keys of the team file, read from the schemas that validate it. */

import { stringify } from "yaml";
import * as z from "zod";
import { agentKeys, ownAgentKeys, runAgent, teamOutline, urlAgent } from "../../src/config/schema.ts";
import { duration } from "../../src/core/schema/values.ts";
import { ROLES } from "../../src/roles/index.ts";
import { ROLE_KEYS } from "../../src/team/load.ts";
import { code, sentence, table } from "./markdown.ts";

type Schema = z.core.$ZodType;

/** A role's page has the role's name, but for these. */
const PAGES: Record<string, string> = {
  reviewer: "review",
  developer: "repositories",
  docs: "documents",
  report: "reports",
};

const PLAIN: Record<string, string> = { string: "text", number: "number", boolean: "`true`, `false`" };

/** The schema, and each that it wraps, down to what the file holds. */
function layers(schema: Schema): Schema[] {
  if (schema instanceof z.ZodPipe)
    return [schema, ...layers(schema.in instanceof z.ZodTransform ? schema.out : schema.in)];
  const { def } = schema._zod;
  return "innerType" in def ? [schema, ...layers(def.innerType as Schema)] : [schema];
}

function kindsOf(schema: Schema): string[] {
  const written = layers(schema).at(-1) ?? schema;
  if (written === duration.in) return ["duration"];
  if (z.globalRegistry.get(written)?.format === "path") return ["path"];
  if (written instanceof z.ZodUnion) return [...new Set(written.options.flatMap(kindsOf))];
  if (written instanceof z.ZodEnum) return written.options.map(code);
  if (written instanceof z.ZodLiteral) return [...written.values].map(code);
  if (written instanceof z.ZodArray) {
    const items = kindsOf(written.element);
    return [items[0]?.startsWith("`") ? `list (${items.join(", ")})` : "list"];
  }
  if (written instanceof z.ZodObject || written instanceof z.ZodRecord) return ["map"];
  return [PLAIN[written._zod.def.type] ?? "any"];
}

function defaultOf(schema: Schema): string {
  const given = layers(schema).find((layer) => layer instanceof z.ZodDefault || layer instanceof z.ZodPrefault);
  if (!given) return z.safeParse(schema, undefined).success ? "" : "required";
  const text = stringify(given.def.defaultValue, { collectionStyle: "flow", lineWidth: 0 }).trim();
  return ["{}", "[]"].includes(text) ? "" : code(text);
}

/** The maps with keys of their own that may stand at `path`. */
function mapsIn(schema: Schema, path: string): [string, z.ZodRawShape][] {
  const written = layers(schema).at(-1);
  if (written instanceof z.ZodObject) return [[path, written.shape]];
  if (written instanceof z.ZodUnion) return written.options.flatMap((option) => mapsIn(option, path));
  if (written instanceof z.ZodArray) return mapsIn(written.element, path);
  return written instanceof z.ZodRecord ? mapsIn(written.valueType, `${path}.NAME`) : [];
}

export function teamKeys(): string {
  /** Where each map was spelt out, so that one which several keys take is listed once. */
  const listed = new Map<z.ZodRawShape, string>();

  function rowsOf(shape: z.ZodRawShape, prefix = ""): string[][] {
    return Object.entries(shape).flatMap(([key, schema]) => {
      const path = prefix + key;
      const description = layers(schema)
        .map((layer) => z.globalRegistry.get(layer)?.description)
        .find(Boolean);
      // Nobody writes `others` by hand.
      const maps = path === "others" ? [] : mapsIn(schema, path);
      const earlier = maps.map(([, keys]) => listed.get(keys)).find(Boolean);
      const same = earlier ? ` It has the keys of ${code(earlier)} above.` : "";
      const text = sentence(description, `The key ${path}`).replace(/(?= See \[)|$/, same);
      const inner = maps.flatMap(([at, keys]) => {
        if (listed.has(keys)) return [];
        listed.set(keys, at);
        return rowsOf(keys, `${at}.`);
      });
      const distinct = [...new Map(inner.map((row) => [row.join(), row])).values()];
      return [[code(path), kindsOf(schema).join(", "), defaultOf(schema), text], ...distinct];
    });
  }

  function section(heading: string, lead: string, shape: z.ZodRawShape, shown: object = {}): string {
    const own = Object.fromEntries(Object.entries(shape).filter(([key]) => !(key in shown)));
    return [heading, lead, table(["key", "takes", "default", "meaning"], rowsOf(own))].join("\n\n");
  }

  return [
    section("## Team keys", "These stand at the top of the file.", teamOutline.shape),
    section(
      "## Agent keys",
      "An agent has exactly one of `role`, `run` and `url`. Any agent may have these.",
      agentKeys,
    ),
    section(
      "### With `role` or `run`",
      "An agent that the team itself runs may also have these.",
      ownAgentKeys,
      agentKeys,
    ),
    section("### With `run`", "The agent is your own code.", runAgent.shape, ownAgentKeys),
    section("### With `url`", "The agent runs elsewhere.", urlAgent.shape, agentKeys),
    "## Roles\n\nA role is a built-in agent. Its keys stand beside `role`.",
    ...Object.entries(ROLE_KEYS).map(([role, keys]) => {
      const lead = `${ROLES[role]?.description}. See docs/${PAGES[role] ?? role}.md`;
      return section(`### \`role: ${role}\``, sentence(lead, role), keys);
    }),
  ].join("\n\n");
}
