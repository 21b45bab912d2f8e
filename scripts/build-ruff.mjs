// Ruff's WebAssembly takes 10 MB as it is published, and a third of that when it is kept compressed.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const RUFF = "node_modules/@astral-sh/ruff-wasm-nodejs";
const READ = "require('fs').readFileSync(wasmPath)";

const loader = readFileSync(`${RUFF}/ruff_wasm.js`, "utf8");
if (!loader.includes(READ)) throw new Error(`${RUFF} no longer loads its WebAssembly with ${READ}.`);

mkdirSync("dist/review", { recursive: true });
writeFileSync(
  "dist/review/ruff.cjs",
  loader.replace(READ, "require('zlib').gunzipSync(require('fs').readFileSync(wasmPath + '.gz'))"),
);
writeFileSync("dist/review/ruff_wasm_bg.wasm.gz", gzipSync(readFileSync(`${RUFF}/ruff_wasm_bg.wasm`)));

export const bundled = [RUFF];
