/** Postgres refuses NUL in text, and the SQLite binding stops at it. This escape keeps order and prefixes. */

export function toText(value: string): string {
  if (!value.includes("\0") && !value.includes("\x01")) return value;
  return value.replaceAll("\x01", "\x01\x02").replaceAll("\0", "\x01\x01");
}

export function fromText(stored: string): string {
  if (!stored.includes("\x01")) return stored;
  return stored.replaceAll("\x01\x01", "\0").replaceAll("\x01\x02", "\x01");
}
