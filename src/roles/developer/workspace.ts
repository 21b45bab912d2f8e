/**
 * A task's working copy. The journal is the truth: each step records the patch that it made, and the copy is built
 * from those when a step really runs. So a replay needs none, and any replica can go on.
 */

import { join } from "node:path";
import type { Task } from "../../core/agent/agent.ts";
import { hasCode } from "../../core/errors.ts";
import { ignore } from "../../core/waiting.ts";
import type { Repository } from "../../repository/repository.ts";
import type { WorkingCopy } from "../../repository/working-copy.ts";
import { relativeName } from "../../sandbox/file-names.ts";
import { restorePatch, storePatch } from "./draft.ts";
import type { Start } from "./start.ts";

const MAX_PATCH_MB = 16;
const TOO_LARGE = `Error: the changes of this call were undone, since they exceed ${MAX_PATCH_MB} MB. Keep large files in $HOME, or list them in .gitignore.`;

/** Where the request's files are, below the home folder. */
export const ATTACHMENTS = "attachments";

export interface Access {
  copy: WorkingCopy;
  /** The folder that `repo` names, from the repository's top. */
  prefix: string;
  signal: AbortSignal;
}

export class Workspace {
  readonly #task: Task;
  readonly #open: () => Promise<Repository>;
  readonly #start: Start;
  readonly #patches: string[] = [];
  #built: Promise<Access> | undefined;
  #tree = "";

  constructor(task: Task, open: () => Promise<Repository>, start: Start) {
    this.#task = task;
    this.#open = open;
    this.#start = start;
  }

  /** How many steps have changed the files. */
  get changes(): number {
    return this.#patches.length;
  }

  async #build(signal: AbortSignal): Promise<Access> {
    const { prefix, copyAt } = await this.#open();
    const copy = await copyAt(this.#start.base, signal);
    try {
      await copy.apply(...[this.#start.patch, ...this.#patches].map(restorePatch));
      this.#tree = await copy.tree();
      for (const file of this.#task.input.files ?? []) {
        const name = relativeName(file.name);
        if (name && !file.url) await copy.write(join(copy.home, ATTACHMENTS, name), await file.read());
      }
      signal.throwIfAborted();
    } catch (error) {
      await copy.remove();
      throw error;
    }
    // A task that parks or moves to another replica never gets to its `finally`.
    signal.addEventListener("abort", () => this.close().catch(ignore), { once: true });
    return { copy, prefix, signal };
  }

  /** A step that leaves the files as they are. */
  look<T>(name: string, use: (access: Access) => Promise<T>, key?: string): Promise<T> {
    const step = this.#task.step(
      name,
      async ({ signal }) => {
        this.#built ??= this.#build(signal);
        return use(await this.#built);
      },
      { key },
    );
    return step as Promise<T>;
  }

  /** A step that may change them. It gives what `use` says, and whether the change has grown by it. */
  async change(
    name: string,
    use: (access: Access) => Promise<string>,
    key: string,
  ): Promise<{ text: string; changed: boolean }> {
    const { text, patch } = await this.look(
      name,
      async (access): Promise<{ text: string; patch?: string }> => {
        const { copy } = access;
        const text = await use(access);
        const tree = await copy.tree();
        if (tree === this.#tree) return { text };
        const patch = await copy.diff(this.#tree, tree).catch((error: unknown) => {
          if (!hasCode(error, "repo_too_large")) throw error;
        });
        if (!patch || patch.length > MAX_PATCH_MB * 2 ** 20) {
          await copy.checkout(this.#tree);
          return { text: `${text}\n${TOO_LARGE}` };
        }
        this.#tree = tree;
        return { text, patch: storePatch(patch) };
      },
      key,
    );
    if (patch) this.#patches.push(patch);
    return { text, changed: patch !== undefined };
  }

  async close(): Promise<void> {
    const built = this.#built;
    this.#built = undefined;
    await (await built?.catch(ignore))?.copy.remove();
  }
}
