import { expect, test } from "vitest";
import { termsOf } from "./terms.ts";

test.each([
  ["서울", "서울은 수도입니다"],
  ["서울", "서울은".normalize("NFD")],
  ["北京", "我住在北京市"],
  ["コーヒー", "ｺｰﾋｰを飲む"],
  ["ทำงาน", "พนักงานทำงานที่บ้านได้"],
  ["policy", "Our POLICIES"],
  ["cafe", "the Café"],
  ["книга", "две книги"],
  ["كتاب", "الكتاب"],
  ["लड़का", "लड़के"],
  ["1200", "1,200 dollars"],
  ["API", "API를 호출"],
])("%s is found in %s", (query, text) => {
  expect(termsOf(query)).not.toEqual([]);
  expect(termsOf(text)).toEqual(expect.arrayContaining(termsOf(query)));
});

test("numbers stay whole, and punctuation gives no term", () => {
  expect(termsOf('"12345678" (1.5) *')).toEqual(["12345678", "1.5"]);
});
