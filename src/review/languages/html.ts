import { type ConfigData, HtmlValidate, StaticConfigLoader } from "html-validate/browser";
import type { SandboxFile } from "../../core/agent/sandbox.ts";
import type { Finding } from "../report.ts";
import { sourceText, type Tools, type Workbench } from "./language.ts";
import { scriptSyntax } from "./script-outline.ts";

/** What makes a browser build another tree than the author wrote. */
const SYNTAX: ConfigData = {
  rules: { "close-order": "error", "close-attr": "error", "no-dup-attr": "error", "void-content": "error" },
};
const LINT: ConfigData = { extends: ["html-validate:standard"], rules: { "wcag/h37": "error" } };
const SCRIPT_TYPE = /^(module|(text|application)\/javascript)?$/i;

function validator(config: ConfigData): HtmlValidate {
  return new HtmlValidate(new StaticConfigLoader({ root: true, ...config }));
}

async function validate(config: ConfigData, source: SandboxFile): Promise<Finding[]> {
  const { results } = await validator(config).validateString(sourceText(source), source.name);
  const messages = results.flatMap((result) => result.messages).filter(({ severity }) => severity > 1);
  return messages.map(({ line, message, ruleId }) => ({ file: source.name, line, message: `${message} (${ruleId})` }));
}

function inlineScripts(source: SandboxFile): Finding[] {
  const text = sourceText(source);
  const scripts = text.matchAll(/<!--[\s\S]*?(?:-->|$)|(<script\b[^<>]*>)([\s\S]*?)(?:<\/script\s*>|$)/gi);
  return [...scripts].flatMap(({ 1: tag, 2: code = "", index }) => {
    if (!tag || !SCRIPT_TYPE.test(/\stype\s*=\s*["']?([^"'\s>]*)/i.exec(tag)?.[1] ?? "")) return [];
    const lineAtStart = (): number => text.slice(0, index + tag.length).split("\n").length;
    return scriptSyntax(source.name, code).map((found) => ({ ...found, line: lineAtStart() + (found.line ?? 1) - 1 }));
  });
}

export function htmlTools(_bench: Workbench, sources: readonly SandboxFile[]): Tools {
  const validateAll = async (config: ConfigData): Promise<Finding[]> =>
    (await Promise.all(sources.map((source) => validate(config, source)))).flat();
  return {
    syntax: async () => [...(await validateAll(SYNTAX)), ...sources.flatMap(inlineScripts)],
    lint: () => validateAll(LINT),
  };
}
