import { createRequire } from "node:module";
import { loadOptional } from "./installation.ts";

/** An optional peer that is too large to develop against, so that its caller declares the part that it uses. */
export function optionalPackage<Module>(feature: string, name: string): Promise<Module> {
  return loadOptional(feature, name, async () => createRequire(import.meta.url)(name));
}
