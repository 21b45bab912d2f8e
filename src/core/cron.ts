/** The times of a cron line in a time zone. Import this where it is first used, since it brings the library. */

import { Cron, CronPattern } from "croner";

const DAY_MS = 86_400_000;
const MODE = "5-or-6-parts";

/** The first time after this one, or Infinity if there is none. Times are whole seconds, in milliseconds. */
export type NextTime = (afterMs: number) => number;

/** The first whole second after `low`, and at most `high`, from which on `holds` is true. */
function firstSecond(lowMs: number, highMs: number, holds: (ms: number) => boolean): number {
  let [low, high] = [Math.floor(lowMs / 1000), Math.ceil(highMs / 1000)];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle * 1000)) high = middle;
    else low = middle;
  }
  return high * 1000;
}

/** What the zone's clocks read at a moment, as the moment at which UTC's read the same. */
function wallClock(timeZone: string): (ms: number) => number {
  const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  return (ms) => {
    const [, sign = "+", hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(ms)) ?? [];
    return ms + Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  };
}

/**
 * A line for every hour goes by the time that passes. Any other names times of day, and each of those is due when the
 * clocks first reach or pass it. The library's own rule would drop or repeat a time of `30 1,2 * * *` or
 * `0 0-23/2 * * *` when the clocks change, so for such lines it is asked only what the clocks must read.
 *
 * Throws if the line cannot be read.
 */
export function cronTimes(line: string, timezone: string): NextTime {
  const isHourly = new CronPattern(line, undefined, { mode: MODE }).hour.every(Boolean);
  const cron = new Cron(line, { mode: MODE, ...(isHourly ? { timezone } : { utcOffset: 0 }) });
  const next: NextTime = (afterMs) => cron.nextRun(new Date(afterMs))?.getTime() ?? Infinity;
  if (isHourly) return next;

  const wallAt = wallClock(timezone);
  function reached(wall: number): number {
    const moments = [wall - DAY_MS, wall + DAY_MS].map((near) => wall - (wallAt(near) - near));
    const [early, late] = [Math.min(...moments), Math.max(...moments)];
    return wallAt(early) === wall ? early : firstSecond(early, late, (ms) => wallAt(ms) >= wall);
  }
  return (afterMs) => {
    for (let wall = next(wallAt(afterMs)); wall < Infinity; wall = next(wall)) {
      const moment = reached(wall);
      if (moment > afterMs) return moment;
    }
    return Infinity;
  };
}

/** The last time from `dueMs`, which is one, until `nowMs`. A year of seconds takes 25 looks. */
export function latestTime(next: NextTime, dueMs: number, nowMs: number): number {
  return firstSecond(dueMs - 1000, nowMs, (ms) => next(ms) > nowMs);
}
