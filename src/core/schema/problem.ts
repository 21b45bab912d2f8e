/** A mistake in settings, and where it stands. */

export type Path = readonly PropertyKey[];

export interface Problem {
  path: Path;
  message: string;
  /** Points at the key rather than at its value. */
  onKey?: boolean;
}

function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (const [i, letter] of [...a].entries()) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j += 1) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (letter === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

/** Names the nearest valid name if one is near, and otherwise all of them. */
export function suggest(wrong: string, valid: readonly string[]): string {
  // A Korean name that is copied from a file's name on a Mac comes apart into its letters, and looks no different.
  const twin = valid.find((name) => name !== wrong && name.normalize() === wrong.normalize());
  if (twin) return `"${twin}" looks the same, but is written with other Unicode characters. Copy it from here.`;
  const away = (name: string): number => distance(wrong.toLowerCase(), name.toLowerCase());
  const [nearest] = [...valid].sort((a, b) => away(a) - away(b));
  if (nearest !== undefined && away(nearest) <= Math.max(2, wrong.length / 2)) return `Did you mean "${nearest}"?`;
  return `Expected one of: ${valid.join(", ")}.`;
}
