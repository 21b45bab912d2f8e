import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "./cart.mjs";

test("adds up the items", () => {
  const items = [250, 100].map((cents) => ({ cents, quantity: 1 }));
  assert.equal(total(items), 350);
});
