// Adds what the reviewer takes into the sandbox: its test runners, and Node's types for checking TypeScript.

import { cpSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const TYPES = "dist/review/types";

cpSync("src/review/runners", "dist/review", { recursive: true });
cpSync(realpathSync("node_modules/@types/node"), join(TYPES, "node"), { recursive: true, dereference: true });
cpSync(realpathSync("node_modules/undici-types"), join(TYPES, "undici-types"), { recursive: true, dereference: true });

// Three quarters of the declarations are comments, which a compiler does not need.
for (const name of readdirSync(TYPES, { recursive: true }).filter((path) => path.endsWith(".d.ts"))) {
  const path = join(TYPES, name);
  writeFileSync(path, readFileSync(path, "utf8").replace(/^ *\/\*\*[\s\S]*?\*\/\n?/gm, ""));
}

export const bundled = ["node_modules/@types/node", "node_modules/undici-types"];
