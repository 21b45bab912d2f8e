// Builds the console's page into dist/console/, where each file is kept compressed, as it is served.

import { mkdirSync, writeFileSync } from "node:fs";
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
    build: { write: false, assetsInlineLimit: 0, chunkSizeWarningLimit: 2000 },
  });
  for (const { fileName, code, source = code } of output) {
    const path = join("dist/console", `${fileName}.gz`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, gzipSync(source, { level: 9 }));
  }
  // Vite adds its loader, and Tailwind follows a style sheet's imports and plugins itself.
  const unlisted = ["vite", "tailwindcss", "daisyui"].map((name) => `node_modules/${name}`);
  return [
    ...unlisted,
    ...output.flatMap((file) => file.moduleIds ?? file.originalFileNames.map((name) => join("console", name))),
  ];
}

export const bundled =
  !process.argv.includes("--no-types") || process.argv.includes("--console") ? await buildPage() : [];
