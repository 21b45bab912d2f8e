/** Each item on a repository starts from the branch of the one before, so the last branch has the whole night's work. */

import type { Placement } from "../../core/agent/context.ts";
import { isObject, type Json } from "../../core/json.ts";
import type { Board, Item } from "./board.ts";

function field(data: Json | undefined, key: "base" | "branch"): string | undefined {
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

  /** Work that waited may end after later items have moved on, and must not take their place. */
  take(agent: string, base: string | undefined, result: Json | undefined): Pick<Item, "branch" | "aside"> {
    const [repository, branch] = [this.#repositoryOf(agent), field(result, "branch")];
    if (!branch) return {};
    if (base !== this.#tipOf(repository)) return { branch, aside: true };
    this.#begun.add(repository);
    this.#board.change({ branches: { ...this.#board.state.branches, [repository]: branch } });
    return { branch };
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
