/** Fits a template whose agents have a `repo` to the repository that `init` is run in. Outside one, its sample becomes one. */

import { dirname, join, resolve } from "node:path";
import { parse, stringify } from "yaml";
import { hasCode } from "../../core/errors.ts";
import { findSource } from "../../repository/source.ts";
import type { Layout } from "./layout.ts";

const PLACEHOLDER = "your-test-command --junit=$REPORT";

function scalar(text: string): string {
  return stringify(text, { lineWidth: 0, blockQuote: false }).trim();
}

async function isInRepository(dir: string): Promise<boolean> {
  try {
    return !!(await findSource(dir));
  } catch (error) {
    if (hasCode(error, "repo_invalid")) return false;
    throw error;
  }
}

export async function fitToRepository(layout: Layout, teamPath: string): Promise<Layout> {
  const dir = dirname(teamPath);
  const sample = Object.values<{ repo?: string }>(parse(layout.teamFile).agents).find(({ repo }) => repo)?.repo;
  // A request that comes with the template, such as a backlog, is about the sample and no other repository.
  if (!sample || layout.command.includes("--file")) return layout;
  if (!(await isInRepository(resolve(dir)))) {
    const note = `This folder is in no git repository, so the team works on the sample in ${join(dir, sample)}.`;
    return { ...layout, notes: [note] };
  }
  const { kind, setup, suite = PLACEHOLDER } = (await import("../../repository/proposal.ts")).propose(dir) ?? {};
  const teamFile = layout.teamFile
    .replace(/^( +)repo: .*$/gm, (_, indent) => `${indent}repo: .${setup ? `\n${indent}setup: ${scalar(setup)}` : ""}`)
    .replace(/(?<=- suite: ).*/, () => scalar(suite))
    .replace(/(?<=a2a-team ask )".*"/, '"Fix this bug: ..."');
  const notes = kind
    ? [
        `Found a ${kind} project. Read these before you go on, since setup runs with your rights:`,
        ...(setup ? [`  setup: ${setup}`] : []),
        `  suite: ${suite}`,
      ]
    : [
        `Found no vitest, jest, node:test, pytest, Maven or Go project here. In ${teamPath}, write the \`suite\`, and any \`setup\` for both agents.`,
      ];
  return { ...layout, teamFile, files: new Map(), repositories: [], notes };
}
