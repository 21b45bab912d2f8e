/** Names the blocks of code in an answer, from what the model wrote around and inside them. */

import { isTestFile } from "./test-files.ts";

export interface Block {
  code: string;
  /** What follows the opening fence, such as `python title="add.py"`. */
  info: string;
  /** The last line of prose before it. */
  above: string;
  name: string | undefined;
}

/** A fence names its language by the extension of its files, or by one of these words. */
const EXTENSIONS = ["py", "js", "mjs", "ts", "java", "html", "css", "go", "c", "cpp"];
const ALIASES = new Map([
  ["python", "py"],
  ["python3", "py"],
  ["javascript", "js"],
  ["typescript", "ts"],
  ["rust", "rs"],
  ["kotlin", "kt"],
  ["ruby", "rb"],
]);
const PATH = /[\p{L}\p{N}_./\\-]+\.[a-z]\w{0,9}/gu;
const NAME_COMMENT = /^(?:#|\/\/|\/\*|<!--|--) ?(?:(?:file(?: ?name)?|파일명?) ?: ?)?(\S+\.[a-z]\w*) ?(?:\*\/|-->)?$/i;
const TEST =
  /^\s*(?:import|from) (?:unittest|pytest)\b|^def test_|^assert |["'](?:node:test|(?:node:)?assert)\b|^console\.assert/m;
const DEFINITION =
  /^(?:export |default |async )*(?:def|class|function|const(?= \w+ = (?:async )?(?:\(|function|\w+ =>))) (\w+)/gm;
const IMPORTS = [
  /^from (?<module>[\w.]+) import (?<names>\([^()]{1,500}\)|.+)/gm,
  /^import (?<module>\w+)(?<names>)$/gm,
  /^(?:import|const) (?<names>[^;="']{1,500})(?:from |= require\()["']\.\/(?<module>[^"']+)/gm,
];

function extensionOf({ info }: Block): string | undefined {
  const word = /^\w*/.exec(info)?.[0].toLowerCase() ?? "";
  return EXTENSIONS.includes(word) ? word : ALIASES.get(word);
}

function statedName(block: Block): string | undefined {
  const { name, info, code, above } = block;
  const pathsIn = (line: string): string[] => line.slice(-300).match(PATH) ?? [];
  const comment = NAME_COMMENT.exec(code.slice(0, 300).split("\n")[0]?.trim() ?? "")?.[1];
  // A line of prose names the block if it is only a caption, or mentions one file of the block's language.
  const mentioned = pathsIn(above).filter(
    (path) => path.endsWith(`.${extensionOf(block)}`) && !/^node\.js$/i.test(path),
  );
  const caption = /^[\s#*`\d.]{0,12}(?:file ?: ?)?[*`]{0,3}([\w./-]+\.[a-z]\w{0,9})[*`:\s]{0,6}$/i.exec(above)?.[1];
  return name ?? pathsIn(info)[0] ?? comment ?? caption ?? (mentioned.length === 1 ? mentioned[0] : undefined);
}

function definitionsIn(code: string): string[] {
  return [...code.matchAll(DEFINITION)].map(([, name = ""]) => name);
}

/** The module from which other blocks import what this one defines. */
function importedAs(code: string, others: string): string | undefined {
  const defined = definitionsIn(code);
  const imports = IMPORTS.flatMap((pattern) => [...others.matchAll(pattern)].map(({ groups }) => groups ?? {}));
  return imports.find(({ module, names = "" }) =>
    defined.some((name) => names.split(/\W+/).includes(name) || others.includes(`${module}.${name}(`)),
  )?.module;
}

function guessedName({ code }: Block, extension: string, others: string): string {
  if (extension === "html") return "index.html";
  if (extension === "css") return "style.css";
  if (extension === "java") {
    const type = /^public (?:\w+ )*?(?:class|interface|record|enum) (\w+)/m.exec(code) ?? /\bclass (\w+)/.exec(code);
    return `${type?.[1] ?? "Main"}.java`;
  }
  const module = importedAs(code, others);
  if (module && extension === "py") return `${module.replaceAll(".", "/")}.py`;
  if (module) return /\.[cm]js$/.test(module) ? module : `${module.replace(/\.[jt]s$/, "")}.${extension}`;
  if (!TEST.test(code)) return `solution.${extension}`;
  return extension === "py" ? "test_solution.py" : `solution.test.${extension}`;
}

/** A block with no name is a file only if it is in a programming language, and more than an example of use. */
export function nameBlocks(blocks: readonly Block[]): [name: string, code: string][] {
  const stated = blocks.map(statedName);
  const taken = new Set(stated);
  const everything = blocks.map(({ code }) => code).join("\n");
  const hasCode = stated.some((name) => name && !isTestFile(name));
  const defines = definitionsIn(everything).length > 0;
  return blocks.flatMap((block, index): [string, string][] => {
    const { code } = block;
    const [name, extension] = [stated[index], extensionOf(block)];
    if (name) return [[name, code]];
    if (!extension || !code.trim() || code.startsWith(">>>")) return [];
    const guess = guessedName(block, extension, everything);
    const isExample = hasCode || (defines && /^(py|m?js|ts)$/.test(extension) && definitionsIn(code).length === 0);
    if (isExample && !isTestFile(guess)) return [];
    const free = taken.has(guess) ? guess.replace(/(\.test)?\.\w+$/, `_${index + 1}$&`) : guess;
    taken.add(free);
    return [[free, code]];
  });
}
