export type LogLevel = "info" | "warn" | "error";

export type Logger = (level: LogLevel, message: string, fields?: Record<string, unknown>) => void;

export type Redact = <T>(value: T) => T;

/** Replaces each secret wherever it stands in a JSON value. */
export function redactor(secrets: readonly string[]): Redact {
  const needles = [...secrets].sort((a, b) => b.length - a.length);
  if (needles.length === 0) return (value) => value;
  const escaped = needles.map((secret) => JSON.stringify(secret).slice(1, -1));
  const clean = (text: string): string => needles.reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text);
  return (value) => {
    const json = JSON.stringify(value) ?? "";
    if (!escaped.some((secret) => json.includes(secret))) return value;
    return JSON.parse(json, (_key, item: unknown) => (typeof item === "string" ? clean(item) : item));
  };
}

/** The longest end of the text that more text could complete to a secret. */
export function unfinishedSecret(text: string, secrets: readonly string[]): string {
  const rest = secrets.reduce((tail, secret) => tail.split(secret).at(-1) ?? "", text);
  const longest = Math.max(0, ...secrets.map((secret) => secret.length));
  for (let start = Math.max(0, rest.length - longest); start < rest.length; start += 1) {
    const end = rest.slice(start);
    if (secrets.some((secret) => secret.startsWith(end))) return end;
  }
  return "";
}

/** Writes one JSON object a line. An `error` field is written as its stack. */
export function jsonLogger(agent: string, redact: Redact, write: (line: string) => void): Logger {
  return (level, message, { error, ...fields } = {}) => {
    const cause = error instanceof Error ? error.stack : error;
    const line = { time: new Date().toISOString(), level, agent, message, ...fields, error: cause };
    write(`${JSON.stringify(redact(line))}\n`);
  };
}
