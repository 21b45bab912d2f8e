import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { stringify } from "yaml";

import type { ScriptedModel, TestTeam } from "../../src/testing.ts";

/** The built package, as users run it. Source that jiti loads is several times slower at calls between modules. */
const { testTeam }: typeof import("../../src/testing.ts") = await import(resolve("dist/testing.js"));

export interface DocsTeam {
  dir: string;
  /** Starts the team in this process, on the state that the command line would use. */
  start(model?: ScriptedModel, more?: object): Promise<TestTeam>;
}

/** Gives `work` a team of one docs agent with no model, over an empty `docs` folder unless `keys` names another. */
export async function withDocsTeam(keys: object, work: (team: DocsTeam) => Promise<void>): Promise<void> {
  const dir = mkdtempSync(join(tmpdir(), "a2a-quality-"));
  const file = join(dir, "team.yaml");
  mkdirSync(join(dir, "docs"));
  const write = (more: object = {}): void => {
    const agents = { docs: { role: "docs", folder: "./docs", ...keys, ...more } };
    writeFileSync(file, stringify({ version: 1, name: "quality", limits: { time: 0 }, agents }));
  };
  write();
  let running: TestTeam | undefined;
  const start = async (model?: ScriptedModel, more?: object): Promise<TestTeam> => {
    await running?.stop();
    write(more);
    running = await testTeam(
      file,
      {},
      { ...(model && { model }), stateDir: join(dir, ".a2a-team"), env: process.env as Record<string, string> },
    );
    return running;
  };
  try {
    await work({ dir, start });
  } finally {
    await running?.stop();
    rmSync(dir, { recursive: true, force: true });
  }
}

export type Shown = { from: string; text: string };

/** A model that only notes the passages of each first prompt. */
export function onlooker(): ScriptedModel & { shown: Shown[] } {
  return {
    name: "onlooker",
    shown: [],
    prompts: [],
    unused: 0,
    price: async () => ({ input: 0, output: 0 }),
    async complete({ messages, text }) {
      this.shown = JSON.parse(text ?? messages?.at(-1)?.text ?? "{}").passages ?? [];
      return { text: "See [1].", toolCalls: [], truncated: false };
    },
  };
}
