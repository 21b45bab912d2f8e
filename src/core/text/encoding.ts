import { isUtf8 } from "node:buffer";

/** The text of a file that must be UTF-8. The error says what it is instead. */
export function utf8Text(bytes: Uint8Array): string {
  // UTF-16 with no byte order mark can pass for UTF-8, but has a zero byte beside every Latin letter.
  if (bytes.includes(0)) throw new Error("it is saved as UTF-16");
  if (!isUtf8(bytes)) throw new Error("it is not saved as UTF-8");
  return new TextDecoder().decode(bytes);
}
