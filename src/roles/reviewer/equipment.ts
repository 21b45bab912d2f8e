import { resolve } from "node:path";
import type { Slice } from "../../config/slice.ts";
import type { Workbench } from "../../review/languages/language.ts";
import { sandboxOf } from "../../sandbox/sandbox.ts";
import type { ReviewerOptions } from "./options.ts";

export type Equipment = Pick<Workbench, "sandbox" | "classpath">;

export function equipmentOf({ classpath = [] }: ReviewerOptions, slice: Slice): Equipment {
  return { sandbox: sandboxOf(slice), classpath: classpath.map((jar) => resolve(slice.dir, jar)) };
}
