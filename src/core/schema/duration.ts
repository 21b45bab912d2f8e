const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export const DURATION: RegExp = /^(?:0|(\d+(?:\.\d+)?) ?(ms|s|m|h|d))$/;
export const DURATION_HELP = "Expected a duration with a unit, such as 500ms, 30s, 10m, 2h or 7d";

/** Undefined for anything but a duration. */
export function durationMs(text: unknown): number | undefined {
  const [whole, number = "0", unit = "ms"] = DURATION.exec(String(text)) ?? [];
  return whole === undefined ? undefined : Math.round(Number(number) * (UNIT_MS[unit] ?? 1));
}
