import { expect, test } from "vitest";
import { concurrencyLimit } from "./waiting.ts";

test("work that is canceled while it waits ends at once, never runs, and keeps no slot", async () => {
  const inTurn = concurrencyLimit(1);
  const ran: string[] = [];
  let finish = (): void => {};
  void inTurn(
    () =>
      new Promise<void>((resolve) => {
        finish = resolve;
      }),
  );
  const stop = new AbortController();
  const canceled = inTurn(async () => ran.push("canceled"), stop.signal);
  const next = inTurn(async () => ran.push("next"));
  stop.abort(new Error("Stopped"));
  await expect(canceled).rejects.toThrow("Stopped");
  expect(ran).toEqual([]);
  finish();
  await next;
  expect(ran).toEqual(["next"]);
});
