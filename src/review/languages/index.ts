import type { Language } from "./language.ts";

export const LANGUAGES: readonly Language[] = [
  { name: "Python", extension: /\.py$/, load: async () => (await import("./python.ts")).pythonTools },
  { name: "JavaScript", extension: /\.[cm]?[jt]s$/, load: async () => (await import("./javascript.ts")).scriptTools },
  { name: "Java", extension: /\.java$/, load: async () => (await import("./java.ts")).javaTools },
  { name: "HTML", extension: /\.html?$/i, load: async () => (await import("./html.ts")).htmlTools },
];

/** Code that no built-in check reads, and that must therefore not pass for checked. */
export const OTHER_CODE: RegExp =
  /\.(py|[cm]?[jt]s|java|[jt]sx|vue|svelte|go|rs|c|h|cc|cpp|hpp|cs|kts?|scala|swift|rb|php|pl|sh|bash|ps1|lua|r|dart|exs?|hs|jl|zig|sql|ipynb)$/i;
