// Bundles the package into dist/. Development dependencies that the source imports are bundled, which keeps
// the install small and the start fast; `dependencies` and `peerDependencies` stay outside.

import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "rolldown";
import { noticesOf } from "./licences.mjs";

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

/**
 * Node pays for each file that it loads, so what every start needs is gathered in a few. A layer takes the modules that
 * match, with all that they import and no earlier layer has. The first is what a browser loads, and has nothing of Node's.
 */
const LAYERS = [
  ["shared", /src.core.(errors|text.media-types|task.(wire|extension|result|remote-task))\.ts$|eventsource-parser/],
  ["basics", /src.(cli.terminal|core.modules.installation|core.task.(handle|rating|usage))\.ts$/],
  ["settings", /src.team.load\.ts$/],
  ["runtime", /src.team.processes.host\.ts$/],
];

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
    codeSplitting: { groups: LAYERS.map(([name, test], index) => ({ name, test, priority: LAYERS.length - index })) },
    // Functions keep their names, which stack traces and profiles show.
    minify: { mangle: { toplevel: false, keepNames: true }, compress: false },
  },
});
chmodSync("dist/cli.js", 0o755);

// Each of these adds what the bundler does not make, such as the console, and exports what it took in as `bundled`.
const bundled = ["node_modules/rolldown", ...output.flatMap((chunk) => chunk.moduleIds ?? [])];
for (const step of readdirSync("scripts").filter((name) => /^build-.+\.mjs$/.test(name))) {
  bundled.push(...((await import(`./${step}`)).bundled ?? []));
}

if (!process.argv.includes("--no-types")) {
  writeFileSync("dist/THIRD-PARTY-LICENSES.txt", noticesOf(bundled));
  const emit = ["--noEmit", "false", "--noCheck", "--declaration", "--emitDeclarationOnly", "--outDir", "dist/types"];
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...emit], { stdio: "inherit" });
  removeUnreachedTypes();
}
