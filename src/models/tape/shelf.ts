/** A folder of recordings, a JSON file each, so that they can be committed and read in a diff. */

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod";
import { TeamError } from "../../core/errors.ts";

export class Shelf<T> {
  readonly #dir: string;
  readonly #schema: z.ZodType<T>;

  constructor(dir: string, schema: z.ZodType<T>) {
    this.#dir = dir;
    this.#schema = schema;
  }

  get(name: string): T | undefined {
    const path = join(this.#dir, `${name}.json`);
    try {
      return existsSync(path) ? this.#schema.parse(JSON.parse(readFileSync(path, "utf8"))) : undefined;
    } catch (cause) {
      const hint = "Remove it, and run `a2a-team eval` again with --record.";
      throw new TeamError("recording_invalid", `${path} cannot be read as a recording.`, { hint, cause });
    }
  }

  all(): T[] {
    const files = existsSync(this.#dir) ? readdirSync(this.#dir).filter((file) => file.endsWith(".json")) : [];
    return files.map((file) => this.get(file.slice(0, -".json".length))).filter((kept) => kept !== undefined);
  }

  set(name: string, value: T): void {
    mkdirSync(this.#dir, { recursive: true });
    writeFileSync(join(this.#dir, `${name}.json`), `${JSON.stringify(value, undefined, 2)}\n`);
  }
}
