// What is released is a promise. These snapshots may gain lines; one that loses or changes a line breaks a user.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { createProgram } from "../../src/cli/program.ts";
import { teamJsonSchema } from "../../src/config/schema.ts";
import { ROLE_KEYS } from "../../src/team/load.ts";

const asFile = (lines: Iterable<string>) => `${[...new Set(lines)].sort().join("\n")}\n`;

test("the exported names", async () => {
  const names: string[] = [];
  for (const [entry, target] of Object.entries(manifest.exports)) {
    if (typeof target === "string") continue;
    const values = Object.keys(await import(/* @vite-ignore */ `../../${target.default}`));
    const lists = [...readFileSync(target.types, "utf8").matchAll(/export (?:type )?\{([^}]+)\}/g)];
    const declared = lists.flatMap(([, list]) => list!.split(",").flatMap((name) => /\w+(?=\s*$)/.exec(name) ?? []));
    names.push(
      ...[...declared, ...values].map((name) => `${entry} ${values.includes(name) ? "value" : "type"} ${name}`),
    );
  }
  await expect(asFile(names)).toMatchFileSnapshot("exports.txt");
});

test("the commands and their flags", async () => {
  const program = createProgram();
  const lines = [program, ...program.commands].flatMap((command) => [
    `${command.name()} ${command.usage().replace("[options]", "").trim()}`.trim(),
    ...command.options.map((option) => `${command.name()} ${option.flags}`),
  ]);
  await expect(asFile(lines)).toMatchFileSnapshot("commands.txt");
});

test("the team file's schema", async () => {
  const root: any = teamJsonSchema(ROLE_KEYS);
  function* linesOf(node: any, path: string): Generator<string> {
    const { $ref, properties, additionalProperties, items, anyOf, oneOf, required, description, ...rest } = node;
    if ($ref) return yield* linesOf({ ...root.$defs[$ref.split("/").at(-1)], ...rest }, path);
    const kind = properties?.role?.const;
    const here = kind ? `${path}(${kind})` : path;
    for (const form of anyOf ?? oneOf ?? []) yield* linesOf(form, path);
    if (items) yield* linesOf(items, `${path}[]`);
    if (typeof additionalProperties === "object") yield* linesOf(additionalProperties, `${path}.*`);
    for (const [key, value] of Object.entries(properties ?? {})) {
      const isShared = kind && !(key in ROLE_KEYS[kind]!);
      if (!isShared) yield* linesOf(value, `${here}.${key}${required?.includes(key) ? "!" : ""}`);
    }
    if (rest.type && !properties)
      yield `${path} ${rest.enum?.join("|") ?? rest.const ?? rest.type}${"default" in rest ? ` = ${JSON.stringify(rest.default)}` : ""}`;
  }
  await expect(asFile(linesOf(root, "team"))).toMatchFileSnapshot("team-file.txt");
});
