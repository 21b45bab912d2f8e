import { expect, test } from "vitest";
import { cronTimes, latestTime } from "./cron.ts";

const NEW_YORK = "America/New_York";

// New York's clocks go from 02:00 to 03:00 at 07:00 UTC on 14 March 2027, and from 02:00 to 01:00 at 06:00 UTC on 7 November.
test.for([
  ["30 2 * * *", NEW_YORK, "03-13T00:00", "03-13T07:30 03-14T07:00 03-15T06:30"],
  ["30 2,14 * * *", NEW_YORK, "03-14T00:00", "03-14T07:00 03-14T18:30 03-15T06:30"],
  ["*/30 2 * * *", NEW_YORK, "03-14T00:00", "03-14T07:00 03-15T06:00 03-15T06:30"],
  ["0 */2 * * *", NEW_YORK, "03-14T04:00", "03-14T05:00 03-14T07:00 03-14T08:00"],
  ["0 * * * *", NEW_YORK, "03-14T05:30", "03-14T06:00 03-14T07:00 03-14T08:00"],
  ["* * * * *", NEW_YORK, "03-14T06:58", "03-14T06:59 03-14T07:00 03-14T07:01"],
  ["30 1 * * *", NEW_YORK, "11-06T00:00", "11-06T05:30 11-07T05:30 11-08T06:30"],
  ["30 1 * * *", NEW_YORK, "11-07T06:10", "11-08T06:30"],
  ["30 1,2 * * *", NEW_YORK, "11-07T00:00", "11-07T05:30 11-07T07:30 11-08T06:30"],
  ["*/30 1 * * *", NEW_YORK, "11-07T00:00", "11-07T05:00 11-07T05:30 11-08T06:00"],
  ["0 * * * *", NEW_YORK, "11-07T04:30", "11-07T05:00 11-07T06:00 11-07T07:00"],
  ["* * * * *", NEW_YORK, "11-07T05:58", "11-07T05:59 11-07T06:00 11-07T06:01"],
  ["* * * * *", NEW_YORK, "11-07T06:58", "11-07T06:59 11-07T07:00 11-07T07:01"],
  // A gap that ends at midnight, one that starts there, one of half an hour, and offsets that are no whole hours.
  ["30 23 * * *", "America/Nuuk", "03-27T12:00", "03-28T01:00 03-29T00:30"],
  ["0 0 * * *", "America/Santiago", "09-04T12:00", "09-05T04:00 09-06T03:00"],
  ["15 2 * * *", "Australia/Lord_Howe", "10-02T00:00", "10-02T15:30 10-03T15:15"],
  ["0 9 * * MON", "Asia/Kathmandu", "01-01T00:00", "01-04T03:15 01-11T03:15"],
  ["0 9 L * *", "America/St_Johns", "02-01T00:00", "02-28T12:30 03-31T11:30"],
  ["@daily", "UTC", "01-01T00:00", "01-02T00:00"],
] as const)("%s in %s after %s", ([line, zone, from, expected]) => {
  const next = cronTimes(line, zone);
  let time = Date.parse(`2027-${from}Z`);
  const times = expected.split(" ").map(() => {
    time = next(time);
    return new Date(time).toISOString().slice(5, 16);
  });
  expect(times.join(" ")).toBe(expected);
});

test.for([
  ["* * * * * *", "2027-11-07T06:10:20.000Z"],
  ["30 1 * * *", "2027-11-07T05:30:00.000Z"],
  ["0 0 1 1 *", "2027-01-01T05:00:00.000Z"],
] as const)("the last of a year's missed times of %s is %s", ([line, expected]) => {
  const next = cronTimes(line, NEW_YORK);
  const latest = latestTime(next, next(Date.parse("2026-11-01")), Date.parse("2027-11-07T06:10:20.700Z"));
  expect(new Date(latest).toISOString()).toBe(expected);
});
