/** Finds the files that take part in running tests, though their names do not say so. */

import { posix } from "node:path";
import { specifiersIn } from "../../core/modules/imports.ts";
import { SCRIPT_SETTINGS } from "./file-kinds.ts";

const INTERPRETER = /^@?(.*\/)?(sh|bash|node|python3?|tsx)$/;
const RUNNER = /\b(node|tsx|pytest|mocha|vitest|jest)\b/;
/** To other programs, such as cp and mkdir, these mean something else. */
const LOADING_OPTION = /^--?(r|c|p|require|import|loader|config|test-reporter|reporters?|setup\w*)$/;
const SETTING =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|(?:test)?(?:[rR]unner|[eE]nvironment|Sequencer|ResultsProcessor)|reporters|preset|resolver|require|pytest_plugins)["']?\s*[:=]\s*(\[[^\]]{0,2000}\]|[^\n]{0,300})/g;

/** A module is named with or without its extension. */
export function stemOf(path: string): string {
  return path.replace(/(\/index|\/__init__)?\.([cm]?[jt]sx?|py|json)$/, "");
}

function stemsIn(folder: string, names: readonly string[]): string[] {
  const paths = names.flatMap((name) => [name, name.replace(/(?<=\w)\.(?=\w)/g, "/")]);
  return paths.map((path) => stemOf(posix.join(folder, path.replace("<rootDir>", "."))));
}

function captured(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, found = ""]) => found);
}

/** The programs and plugins that a shell command starts, and not the files that it only gives them to read. */
export function loadedByCommand(folder: string, command: string): string[] {
  const started = command.split(/[;&|()\n]/).flatMap((part) => {
    const words = part
      .split(/[\s"']+|(?<=^-[\w-]{1,40}|\s-[\w-]{1,40})=/)
      .filter((word) => word && !/^\w+=/.test(word));
    const isRunner = RUNNER.test(part);
    return words.filter((word, at) => {
      const before = words[at - 1];
      if (before === undefined || before === "exec") return word.includes("/") || word === "make";
      return INTERPRETER.test(before) || (isRunner && LOADING_OPTION.test(before));
    });
  });
  const names = started.map((word) => word.replace(/^@/, ""));
  return stemsIn(folder, names);
}

export function loadedBySettings(path: string, text: string): string[] {
  const listed = captured(text, SETTING).flatMap((value) => captured(value, /["']([^"'\n]+)["']/g));
  const imported = SCRIPT_SETTINGS.test(path) ? specifiersIn(path, text).filter((name) => name.startsWith(".")) : [];
  return stemsIn(posix.dirname(path), [...listed, ...imported, ...captured(text, /[\s"']-p[\s"',]+([\w.]+)/g)]);
}
