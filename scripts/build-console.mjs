// Builds the console's page into dist/console/, where each file is kept compressed, as it is served.

import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";

async function buildPage() {
  const [{ build }, { default: react }, { default: tailwind }] = await Promise.all([
    import("vite"),
    import("@vitejs/plugin-react"),
    import("@tailwindcss/vite"),
  ]);
  const { output } = await build({
    root: "console",
    base: "./",
    configFile: false,
    envDir: false,
    logLevel: "warn",
    plugins: [react(), tailwind()],
    build: { write: false, license: { fileName: "licences" }, assetsInlineLimit: 0, chunkSizeWarningLimit: 2000 },
  });
  for (const { fileName, code, source = code } of output) {
    const path = join("dist/console", `${fileName}.gz`);
    mkdirSync(dirname(path), { recursive: true });
    if (fileName === "licences") appendFileSync("dist/THIRD-PARTY-LICENSES.txt", `\n${source}`);
    else writeFileSync(path, gzipSync(source, { level: 9 }));
  }
}

if (!process.argv.includes("--no-types") || process.argv.includes("--console")) await buildPage();
