/** What a model decides. Each answer is typed, each prompt is bounded, and none of them can lift a stop. */

import * as z from "zod";
import type { PeerReply, Task } from "../../core/agent/agent.ts";
import { TeamError } from "../../core/errors.ts";
import { excerpt } from "../../core/text/excerpt.ts";
import { warnIn } from "../../core/text/language.ts";
import { clipped } from "../../core/tools/results.ts";
import { generateData } from "../model/optional.ts";
import { cardsForModel } from "../peers/routing/shown-cards.ts";
import { type Board, type Item, MAX_ITEMS, type NewItem } from "./board.ts";
import type { List } from "./list.ts";
import { PHRASES } from "./phrases.ts";
import { BRIEF, GOAL, IS_BACKLOG, JUDGE, RECOVER, UNTRUSTED } from "./prompts.ts";
import { lineOf } from "./report.ts";

/** How many items a prompt shows of each kind, and how many an answer may have. */
const WINDOW = 20;
const GOAL_CHARS = 20_000;
const TEXT_CHARS = 4000;
const DATA_CHARS = 2000;
const LINE_CHARS = 500;

const assignment = {
  agent: z.string(),
  doneWhen: z.array(z.string().min(1)).max(10).describe("What would count as done, in statements that can be checked"),
  needs: z.array(z.int()).max(WINDOW).default([]).describe("The ids of the earlier items that must be done first"),
};
const newItems = z
  .array(z.object({ id: z.int(), title: z.string().trim().min(1), details: z.string().default(""), ...assignment }))
  .max(WINDOW);
const plan = z.object({ items: newItems, more: z.boolean().default(false) });
const briefs = z.object({ items: z.array(z.object({ id: z.int(), ...assignment })).max(WINDOW) });
const judgement = z.object({ done: z.boolean(), reason: z.string() });
const recovery = z.object({
  cause: z.string(),
  next: z.enum(["retry", "split", "replan", "give_up"]),
  advice: z.string().optional().describe("What the agent should do differently"),
  agent: z.string().optional(),
  items: newItems.default([]),
  drop: z.array(z.int()).max(WINDOW).default([]),
});

export type Recovery = z.output<typeof recovery>;

function shown({ id, title, details, needs, agent, doneWhen }: Item, chars: number): object {
  return {
    id,
    title: excerpt(title, chars),
    details: details && excerpt(details, chars),
    needs: needs?.slice(-WINDOW),
    agent,
    doneWhen: doneWhen?.map((line) => excerpt(line, LINE_CHARS)),
  };
}

export class Planner {
  readonly #task: Task;
  readonly #board: Board;
  readonly #advice: string | undefined;
  /** The items up to this one have been put to the model. */
  #briefed = 0;

  constructor(task: Task, board: Board, advice: string | undefined) {
    this.#task = task;
    this.#board = board;
    this.#advice = advice;
  }

  /** A list in an attachment may also be material for a goal, as a specification is. */
  async isBacklog(message: string, file: string, { entries }: List): Promise<boolean> {
    const list = entries.slice(0, WINDOW).map(({ title }) => excerpt(title, LINE_CHARS));
    const asked = { message: excerpt(message, TEXT_CHARS), file, list };
    return (await this.#ask("backlog", IS_BACKLOG, asked, z.object({ backlog: z.boolean() })))?.backlog ?? true;
  }

  /** Adds the goal's next items. A goal that no model plans is one item. */
  async plan(message?: string): Promise<void> {
    const board = this.#board;
    const attachments = this.#task.input.files?.slice(0, WINDOW).map(({ name }) => name);
    const asked = { ...this.#situation(), attachments, message: message && excerpt(message, GOAL_CHARS) };
    const answer = await this.#ask("plan", GOAL, asked, plan);
    const titles = new Set(board.items.map(({ title }) => title));
    const added = this.add(answer?.items.filter(({ title }) => !titles.has(title)) ?? []);
    if (board.items.length === 0) {
      const [title = "", ...details] = (board.state.goal ?? "").split("\n");
      board.add([{ title: title.trim(), details: details.join("\n").trim() || undefined }]);
      board.change({ unplanned: false, goal: "" });
      // Several lines, or a file, may have been meant as a list.
      if (details.length > 0 || attachments?.length) this.#task.warn(PHRASES[board.state.language].oneItem);
    } else if (answer || !message) board.change({ unplanned: added.length > 0 && !!answer?.more });
  }

  /** Gives a listed item, and those that follow it, an agent and what would count as done. */
  async brief({ id, doneWhen }: Item): Promise<void> {
    if (doneWhen || id <= this.#briefed || !this.#task.hasModel) return;
    const board = this.#board;
    const batch = board.items
      .slice(id - 1, id - 1 + WINDOW)
      .filter((item) => item.state === "not_started" && !item.doneWhen);
    this.#briefed = id - 1 + WINDOW;
    const asked = { ...this.#situation(), upcoming: undefined, items: batch.map((item) => shown(item, LINE_CHARS)) };
    const answer = await this.#ask(`brief ${id}`, BRIEF, asked, briefs);
    for (const item of batch) {
      const given = answer?.items.find((other) => other.id === item.id);
      if (!given) continue;
      const needs = [...new Set([...(item.needs ?? []), ...given.needs.filter((need) => need > 0 && need < item.id)])];
      board.update(item.id, { agent: this.known(given.agent), doneWhen: given.doneWhen, needs });
    }
  }

  judge(item: Item, { text, data, files = [], refused }: PeerReply): Promise<z.output<typeof judgement> | undefined> {
    const names = files.slice(0, WINDOW).map(({ name }) => name);
    const result = {
      text: clipped(text, TEXT_CHARS),
      data: clipped(JSON.stringify(data ?? null), DATA_CHARS),
      files: names,
      refused: refused?.slice(0, WINDOW).map(({ action }) => excerpt(action, LINE_CHARS)),
    };
    return this.#ask(`judge ${item.id}`, JUDGE, { item: shown(item, TEXT_CHARS), result }, judgement);
  }

  recover(item: Item, { code, message }: TeamError): Promise<Recovery | undefined> {
    const asked = {
      ...this.#situation(),
      item: shown(item, TEXT_CHARS),
      error: { code, message: clipped(message, TEXT_CHARS) },
    };
    return this.#ask(`recover ${item.id}`, RECOVER, asked, recovery);
  }

  /** An item may need only one before it that `mayNeed` accepts, so that no two wait for each other. */
  add(proposed: z.output<typeof newItems>, mayNeed: (id: number) => boolean = () => true): Item[] {
    const known = this.#board.items.length;
    const items = proposed
      .slice(0, Math.max(0, MAX_ITEMS - known))
      .map(({ title, details, agent, doneWhen, needs }, index): NewItem => {
        const ids = needs.flatMap((need) => {
          const place = proposed.slice(0, index).findIndex(({ id }) => id === need);
          if (place >= 0) return known + place + 1;
          return need > 0 && need <= known && mayNeed(need) ? need : [];
        });
        return { title, details: details || undefined, agent: this.known(agent), doneWhen, needs: ids, planned: true };
      });
    return this.#board.add(items);
  }

  known(agent: string | undefined): string | undefined {
    return this.#task.peers.find(({ name }) => name === agent)?.name;
  }

  #situation(): object {
    const board = this.#board;
    const having = (...states: Item["state"][]): Item[] => board.items.filter(({ state }) => states.includes(state));
    const lines = (items: Item[]): string[] => items.map((item) => excerpt(lineOf(board, item), LINE_CHARS));
    return {
      agents: cardsForModel(this.#task.peers),
      goal: excerpt(board.state.goal ?? "", GOAL_CHARS),
      nextId: board.items.length + 1,
      latestDone: lines(having("done").slice(-WINDOW)),
      failedOrWaiting: lines(having("failed", "blocked").slice(-WINDOW)),
      upcoming: lines(having("not_started").slice(0, WINDOW)),
    };
  }

  /** Undefined with no model or no usable answer, in which case the run goes on by its fixed rules. */
  async #ask<T>(key: string, job: string, asked: object, shape: z.ZodType<T>): Promise<T | undefined> {
    if (!this.#task.hasModel) return undefined;
    const system = [job, UNTRUSTED, this.#advice].filter(Boolean).join("\n\n");
    try {
      return await generateData(this.#task, { key, system, text: JSON.stringify(asked) }, shape);
    } catch (error) {
      if (!(error instanceof TeamError) || !/^(model|output)_/.test(error.code)) throw error;
      warnIn(this.#task, {
        en: `${error.message.replace(/\.?$/, ".")} Went on without it.`,
        ko: `모델의 답 없이 진행했습니다: ${error.message}`,
      });
      return undefined;
    }
  }
}
