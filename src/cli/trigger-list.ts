import type { ListedTrigger } from "../config/triggers.ts";
import { print, printTable } from "./terminal.ts";

/** Such as `Mon 2027-01-04 09:00`. Swedish writes dates as ISO 8601 does. */
function localTime(time: string, timeZone: string): string {
  const date = new Date(time);
  const weekday = date.toLocaleString("en", { timeZone, weekday: "short" });
  return `${weekday} ${date.toLocaleString("sv", { timeZone }).replace(/:00$/, "")}`;
}

export function printTriggers(triggers: readonly ListedTrigger[]): void {
  if (triggers.length === 0) return;
  const when = (trigger: ListedTrigger): string =>
    "url" in trigger
      ? `POST ${trigger.url} (${trigger.signature} signature)`
      : `${trigger.next.map((time) => localTime(time, trigger.timezone)).join(", ")} (${trigger.timezone})`;
  printTable(
    ["TRIGGER", "TO", "AS", "NEXT"],
    triggers.map((trigger) => [trigger.name, trigger.to, trigger.as, when(trigger)]),
  );
  print();
}
