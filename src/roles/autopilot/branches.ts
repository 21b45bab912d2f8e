/** Each item on a repository starts from the branch of the one before, so the last branch has the whole night's work. */

import type { Placement } from "../../core/agent/context.ts";
import { isObject, type Json, type JsonObject } from "../../core/json.ts";
import type { Board, Item } from "./board.ts";

function field(data: Json | undefined, key: "base" | "branch" | "commit"): string | undefined {
  const value = isObject(data) ? data[key] : undefined;
  return typeof value === "string" ? value : undefined;
}

export class Branches {
  readonly #board: Board;
  readonly #calls: Placement["calls"];
  /** The request's own `base`, which holds until this run has a branch in that repository. */
  readonly #asked: string | undefined;
  readonly #begun = new Set<string>();

  constructor(board: Board, calls: Placement["calls"], request: Json | undefined) {
    this.#board = board;
    this.#calls = calls;
    this.#asked = field(request, "base");
  }

  baseFor({ needs = [] }: Item, agent: string): string | undefined {
    const repository = this.#repositoryOf(agent);
    const needed = needs.map((id) => this.#board.get(id));
    const aside = needed.findLast((item) => item.aside && this.#repositoryOf(item.agent ?? "") === repository);
    return aside?.branch ?? this.#tipOf(repository);
  }

  /**
   * The request data that starts from there. A reviewer takes no agent's branch for a base, so an item's whole result
   * is handed on where it has one: the change is then reviewed together with all that it builds on.
   */
  dataFor(from: string): JsonObject {
    const { branch, base, commit } = this.#board.items.findLast((item) => item.branch === from) ?? {};
    return base && commit ? { branch, base, commit } : { base: from };
  }

  /** Work that waited may end after later items have moved on, and must not take their place. */
  take(agent: string, from: string | undefined, result: Json | undefined): Partial<Item> {
    const [repository, branch] = [this.#repositoryOf(agent), field(result, "branch")];
    if (!branch) return {};
    const work = { branch, base: field(result, "base"), commit: field(result, "commit") };
    if (from !== this.#tipOf(repository)) return { ...work, aside: true };
    this.#begun.add(repository);
    this.#board.change({ branches: { ...this.#board.state.branches, [repository]: branch } });
    return work;
  }

  #tipOf(repository: string): string | undefined {
    const { branches = {} } = this.#board.state;
    const tip = Object.hasOwn(branches, repository) ? branches[repository] : undefined;
    return this.#begun.has(repository) ? tip : (this.#asked ?? tip);
  }

  /** The first agent that works on the same one. */
  #repositoryOf(agent: string): string {
    const repo = this.#calls.find(({ name }) => name === agent)?.repo;
    return (repo && this.#calls.find((other) => other.repo === repo)?.name) || agent;
  }
}
