import { createCssVariablesTheme, createHighlighterCoreSync, type ThemedToken } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";

const GRAMMARS = [
  { names: ["python", "py"], load: () => import("shiki/langs/python.mjs") },
  {
    names: ["typescript", "ts", "tsx", "javascript", "js", "jsx", "mjs", "cjs"],
    load: () => import("shiki/langs/typescript.mjs"),
  },
  { names: ["java"], load: () => import("shiki/langs/java.mjs") },
  { names: ["json"], load: () => import("shiki/langs/json.mjs") },
  { names: ["yaml", "yml"], load: () => import("shiki/langs/yaml.mjs") },
  { names: ["html", "htm"], load: () => import("shiki/langs/html.mjs") },
  { names: ["css"], load: () => import("shiki/langs/css.mjs") },
  { names: ["sql"], load: () => import("shiki/langs/sql.mjs") },
  { names: ["shellscript", "sh", "bash", "shell"], load: () => import("shiki/langs/shellscript.mjs") },
];

const theme = createCssVariablesTheme({ name: "page" });
const highlighter = createHighlighterCoreSync({ themes: [theme], langs: [], engine: createJavaScriptRegexEngine() });

/** Each line's tokens, or undefined for a language that has no grammar here. It makes no HTML. */
export async function highlight(text: string, language: string): Promise<ThemedToken[][] | undefined> {
  const grammar = GRAMMARS.find(({ names }) => names.includes(language.toLowerCase()));
  if (!grammar) return undefined;
  await highlighter.loadLanguage(grammar.load());
  return highlighter.codeToTokensBase(text, { lang: grammar.names[0], theme: "page", tokenizeMaxLineLength: 500 });
}
