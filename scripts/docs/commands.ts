/** The commands, read from the program that parses them. */

import type { Argument, Command, Option } from "commander";
import { createProgram } from "../../src/cli/program.ts";
import { code, sentence, table } from "./markdown.ts";

function rowOf(term: string, { description, argChoices, defaultValue }: Argument | Option): string[] {
  const choices = argChoices && argChoices.length > 1 ? ` One of ${argChoices.map(code).join(", ")}.` : "";
  const usual = defaultValue === undefined ? "" : ` By default, ${code(defaultValue)}.`;
  return [code(term), sentence(description, term) + choices + usual];
}

function termOf(argument: Argument): string {
  const term = argument.argChoices?.join("|") ?? argument.name().toUpperCase() + (argument.variadic ? "..." : "");
  return argument.required ? term : `[${term}]`;
}

function sectionOf(command: Command): string {
  const rows = [
    ...command.registeredArguments.map((argument) => rowOf(termOf(argument), argument)),
    ...command.options.map((option) => rowOf(option.flags, option)),
  ];
  return [
    `### ${command.name()}`,
    code(["a2a-team", command.name(), ...command.registeredArguments.map(termOf)].join(" ")),
    sentence(command.description(), command.name()),
    ...(rows.length > 0 ? [table(["argument or option", "meaning"], rows)] : []),
  ].join("\n\n");
}

export function commands(): string {
  const program = createProgram();
  const overview = program.commands.map((command) => [
    `[${code(command.name())}](#${command.name()})`,
    sentence(command.summary(), command.name()),
  ]);
  const shared = program.options.map((option) => rowOf(option.flags, option));
  return [
    "## All commands",
    table(["command", "use it to"], overview),
    table(["option of every command", "meaning"], shared),
    ...program.commands.map(sectionOf),
  ].join("\n\n");
}
