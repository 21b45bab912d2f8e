import { type DocumentFile, locked, unreadable } from "../document.ts";

const COMPOUND_FILE = Buffer.from("d0cf11e0a1b11ae1", "hex");

/** The bytes of an Office file, which is a zip archive unless it is encrypted or from before 2007. */
export function officeArchive({ bytes }: DocumentFile): Buffer {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!buffer.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) return buffer;
  // Node never ends a search for a UTF-16 string in a buffer that begins at an odd address.
  if (buffer.includes(Buffer.from("EncryptedPackage", "utf16le"))) throw locked();
  throw unreadable("it is in the format of Office 97-2003", "Save it as DOCX, PPTX or XLSX.");
}
