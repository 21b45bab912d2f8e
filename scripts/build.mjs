// Bundles the package into dist/. Development dependencies that the source imports are bundled, which keeps
// the install small and the start fast; `dependencies` and `peerDependencies` stay outside.

import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "rolldown";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
// zod is installed for users' agents. Our own use of it is bundled, which loads faster than its many files.
const outside = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
  (name) => name !== "zod",
);

/** A source file named `*-process.ts` is the entry point of a subprocess, and becomes dist/NAME-process.js. */
const subprocesses = readdirSync("src", { recursive: true })
  .filter((path) => path.endsWith("-process.ts"))
  .map((path) => [/([\w-]+)\.ts$/.exec(path)[1], join("src", path)]);

const entries = [
  ["cli", "src/cli/main.ts"],
  ["index", "src/index.ts"],
  ["testing", "src/testing.ts"],
  ["langgraph", "src/langgraph/index.ts"],
  ["react", "src/react/index.ts"],
  ...subprocesses,
];

function licenceOf(dir) {
  const { name, version, license } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
  const file = readdirSync(dir).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(dir, file), "utf8") : ""}`;
}

function writeLicences(moduleIds) {
  const packages = new Set(
    moduleIds.flatMap((id) => /^[^\0]*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []),
  );
  const notices = [...packages].filter((dir) => existsSync(join(dir, "package.json"))).map(licenceOf);
  writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.sort().join(`\n${"-".repeat(80)}\n`));
}

/** Leaves the declarations that the package's exports lead to. */
function removeUnreachedTypes() {
  const reached = new Set(Object.values(manifest.exports).flatMap(({ types }) => (types ? join(types) : [])));
  for (const file of reached) {
    for (const [, path] of readFileSync(file, "utf8").matchAll(/"(\.[^"]+)\.ts"/g))
      reached.add(join(dirname(file), `${path}.d.ts`));
  }
  const all = readdirSync("dist/types", { recursive: true }).map((name) => join("dist/types", name));
  for (const path of all.filter((path) => path.endsWith(".d.ts") && !reached.has(path))) rmSync(path);
}

rmSync("dist", { recursive: true, force: true });
const { output } = await build({
  input: Object.fromEntries(entries.filter(([, path]) => existsSync(path))),
  platform: "node",
  external: (id) => outside.some((name) => id === name || id.startsWith(`${name}/`)),
  logLevel: "warn",
  output: {
    dir: "dist",
    format: "esm",
    chunkFileNames: "chunks/[name]-[hash].js",
    comments: false,
    // Functions keep their names, which stack traces and profiles show.
    minify: { mangle: { toplevel: false, keepNames: true }, compress: false },
  },
});
chmodSync("dist/cli.js", 0o755);
writeLicences(output.flatMap((chunk) => chunk.moduleIds ?? []));

// Each of these adds what the bundler does not make, such as the console.
for (const step of readdirSync("scripts").filter((name) => /^build-.+\.mjs$/.test(name))) await import(`./${step}`);

if (!process.argv.includes("--no-types")) {
  const emit = ["--noEmit", "false", "--noCheck", "--declaration", "--emitDeclarationOnly", "--outDir", "dist/types"];
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...emit], { stdio: "inherit" });
  removeUnreachedTypes();
}
