import { posix } from "node:path";
import { type DocumentFile, locked, unreadable } from "../document.ts";
import { elementsOf } from "./xml-stream.ts";

const COMPOUND_FILE = Buffer.from("d0cf11e0a1b11ae1", "hex");

/** The bytes of an Office file, which is a zip archive unless it is encrypted or from before 2007. */
export function officeArchive({ bytes }: DocumentFile): Buffer {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!buffer.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) return buffer;
  // Node never ends a search for a UTF-16 string in a buffer that begins at an odd address.
  if (buffer.includes(Buffer.from("EncryptedPackage", "utf16le"))) throw locked();
  throw unreadable("it is in the format of Office 97-2003", "Save it as DOCX, PPTX or XLSX.");
}

export interface Link {
  /** The last word of the relationship's type, such as `chart`. */
  type: string;
  path: string;
}

/** By their ids. */
export type Links = Map<string | undefined, Link>;

/** The parts that the one at `path` refers to. Those of the file itself are at the path "". */
export function linksOf(path: string, read: (path: string) => Uint8Array | undefined): Links {
  const listing = read(path.replace(/[^/]*$/, "_rels/$&.rels")) ?? new Uint8Array();
  return new Map(
    elementsOf(listing, "Relationship").map(({ Id, Type = "", Target = "" }) => [
      Id,
      { type: posix.basename(Type), path: posix.resolve("/", posix.dirname(path), Target).slice(1) },
    ]),
  );
}

export function pathsOf(links: Links, type: string): string[] {
  return [...links.values()].filter((link) => link.type === type).map(({ path }) => path);
}
