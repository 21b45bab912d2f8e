/** Text has no zero byte. UTF-16 has one beside every Latin letter, and could otherwise pass for UTF-8. */
export function isBinary(bytes: Uint8Array): boolean {
  return bytes.includes(0);
}

/** Undefined for bytes that are not text in that charset. A byte order mark is dropped. */
export function decodeText(bytes: Uint8Array, charset = "utf-8"): string | undefined {
  try {
    const text = new TextDecoder(charset, { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** The text of a file that must be UTF-8. The error says what it is instead. */
export function utf8Text(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  if (text === undefined) throw new Error(isBinary(bytes) ? "it is saved as UTF-16" : "it is not saved as UTF-8");
  return text;
}
