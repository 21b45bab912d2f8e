// The notices of other people's work in the package. Each step of the build says which files it took in.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

/** Licences that ask for no more than their notice. */
const KNOWN = /^(MIT|MIT-0|ISC|0BSD|BSD-[23]-Clause|Apache-2\.0|BlueOak-1\.0\.0|Zlib|OFL-1\.1)$/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice|third-?party)/i;
const PACKAGE = /^.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;
/** What a bundler leaves above each module that it copied into a published file. */
const COPIED = /^\/\/(?:#region)? \S*node_modules\/((?:@[^/]+\/)?[^/]+)/gm;
/** These are published with their dependencies copied in, and no such mark. */
const PREBUNDLED = ["docx"];

const read = (...path) => readFileSync(join(...path), "utf8");
const manifestOf = (dir) => JSON.parse(read(dir, "package.json"));

/** For a package that names its licence, and comes without the text. */
const STANDARD_TEXTS = {
  "Apache-2.0": () => "The text of this licence is in the file LICENSE of a2a-team.",
  MIT: () => read("node_modules/commander/LICENSE").replace(/^[\s\S]*?(?=Permission is hereby)/, ""),
};

function locate(name, from) {
  const places = createRequire(join(from, "package.json")).resolve.paths(`${name}/package.json`);
  const dir = places.map((place) => join(place, name)).find(existsSync);
  if (!dir) throw new Error(`${from} holds a copy of ${name}. Add that as a development dependency, for its licence.`);
  return dir;
}

function withDependencies(dir) {
  const names = Object.keys(manifestOf(dir).dependencies ?? {}).filter((name) => !name.startsWith("@types/"));
  return [dir, ...names.flatMap((name) => withDependencies(locate(name, dir)))];
}

function packagesIn(file) {
  const [dir, name] = PACKAGE.exec(resolve(file)) ?? [];
  if (!dir || file.includes("\0")) return [];
  if (PREBUNDLED.includes(name)) return withDependencies(dir);
  const copied = /\.[cm]?js$/.test(file) && existsSync(file) ? [...read(file).matchAll(COPIED)] : [];
  return [dir, ...copied.map(([, other]) => locate(other, dir))];
}

function isKnown(expression) {
  const choices = expression.replace(/^\(|\)$/g, "").split(" OR ");
  return choices.some((choice) => choice.split(" AND ").every((id) => KNOWN.test(id)));
}

function noticeOf(dir) {
  const { name, version, license, author } = manifestOf(dir);
  const title = `${name} ${version} (${license ?? "no licence"})`;
  const files = readdirSync(dir, { withFileTypes: true }).filter(
    (file) => file.isFile() && NOTICE_FILE.test(file.name),
  );
  if (!isKnown(String(license)) || !(files.length > 0 || STANDARD_TEXTS[license])) {
    throw new Error(`${title} is bundled with no known licence text. Remove it, or see scripts/licences.mjs.`);
  }
  const texts = files.map((file) => read(dir, file.name).trim());
  if (texts.length > 0) return [title, ...texts].join("\n\n");
  return [title, `Copyright ${author?.name ?? author ?? `the authors of ${name}`}`, STANDARD_TEXTS[license]()].join(
    "\n\n",
  );
}

/** One notice for each package that any of `files` comes from. */
export function noticesOf(files) {
  const notices = new Set([...new Set(files.flatMap(packagesIn))].map(noticeOf));
  return `${["a2a-team contains parts of these packages.", ...[...notices].sort()].join(`\n\n${"-".repeat(80)}\n`)}\n`;
}
