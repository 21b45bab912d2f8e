import type { RunResult } from "./result.ts";

export const RECORD_FILE = "a2a-team.verdicts.json";

/** The file that goes beside a reviewed run's own, from which `verify` checks them. */
export function recordFiles({ run, text, data, verdicts }: RunResult): { name: string; bytes: Uint8Array }[] {
  const saved = JSON.stringify({ version: 1, run, text, data: data ?? undefined, verdicts }, undefined, 2);
  return verdicts.length > 0 ? [{ name: RECORD_FILE, bytes: new TextEncoder().encode(`${saved}\n`) }] : [];
}
