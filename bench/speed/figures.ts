export function median(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

function rounded(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

/** Prints the median and the range, and returns the median. */
export function report(label: string, values: readonly number[], unit: string): number {
  const range = values.length > 1 ? ` (${rounded(Math.min(...values))} to ${rounded(Math.max(...values))})` : "";
  console.log(`  ${label.padEnd(44)}${rounded(median(values))} ${unit}${range}`);
  return median(values);
}

export function ratio(label: string, value: number, reach: string): void {
  console.log(`  ${`= ${label}`.padEnd(44)}${rounded(value)}   [reach: ${reach}]`);
}

/** Runs each measure once a round, in turn, so that a slow moment of the machine falls on all alike. */
export async function interleaved<Name extends string>(
  rounds: number,
  unit: string,
  measures: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<number>>(measures).map(([name, run]) => ({
    name,
    run,
    values: [] as number[],
  }));
  for (let round = 0; round < rounds; round += 1) for (const { run, values } of entries) values.push(await run());
  return Object.fromEntries(entries.map(({ name, values }) => [name, report(name, values, unit)])) as Record<
    Name,
    number
  >;
}

/** The median time of so many runs, in milliseconds. */
export async function medianMs(runs: number, run: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let index = 0; index < runs; index += 1) {
    const began = performance.now();
    await run();
    times.push(performance.now() - began);
  }
  return median(times);
}
