// Next.js's standalone output and Vercel deploy only the files that they can trace by reading the code. This writes
// a module that names each file which is found by a computed path, and has the package's entry mention it.

import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const SQLITE = "@photostructure/sqlite/prebuilds";
const sqlite = readdirSync(`node_modules/${SQLITE}`, { recursive: true })
  .filter((path) => path.endsWith(".node"))
  .map((path) => `../../${SQLITE}/${path.replaceAll("\\", "/")}`);

const { optionalDependencies } = JSON.parse(readFileSync("node_modules/sqlite-vec/package.json", "utf8"));
const suffixOf = (name) => (name.includes("windows") ? "dll" : name.includes("darwin") ? "dylib" : "so");
const vectors = Object.keys(optionalDependencies).map((name) => `${name}/vec0.${suffixOf(name)}`);

// A tracer passes over those that are not installed.
const modules = [
  ...readdirSync("dist").flatMap((name) => (name.endsWith("-process.js") ? `./${name}` : [])),
  "./langgraph.js",
  "kordoc",
  "tesseract.js",
  "@huggingface/transformers",
  ...sqlite,
  ...vectors,
];
const folders = ["cmaps", "review"];

const lines = [
  "// Read by file tracers, and never run.",
  'const { readdirSync } = require("fs");',
  'const { join } = require("path");',
  ...modules.map((name) => `try { require.resolve("${name}"); } catch {}`),
  ...folders.map((name) => `readdirSync(join(__dirname, "${name}"));`),
];
writeFileSync("dist/traced-files.cjs", `${lines.join("\n")}\n`);
appendFileSync("dist/index.js", '\n;() => import("./traced-files.cjs");\n');
