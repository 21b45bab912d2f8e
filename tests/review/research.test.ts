import { expect, test } from "vitest";
import { describeTable } from "../../examples/research/table.ts";

const CLEAN = 'city,price\n"Seoul, east","1,200"\nBusan,300.5\nBusan,\n';

test.each([
  ["a clean file", CLEAN],
  ["semicolons and Windows line ends", "city;price\r\nSeoul, east;1200\r\nBusan;300.5\r\nBusan;"],
  ["currency signs and wide digits", CLEAN.replace("300.5", "$３００.5")],
  ["a title and empty rows", `Prices,\n\n${CLEAN},\n\n`],
])("the research template's analyst reads %s", (_kind, text) => {
  expect(describeTable("a.csv", text)).toBe(
    "a.csv has 3 rows.\n- city: 2 different (Seoul, east, Busan)\n- price: total 1500.5, mean 750.25, from 300.5 to 1200, 1 empty",
  );
});

test("the analyst does not add a table's own total to its sum", () => {
  expect(describeTable("a.csv", `${CLEAN}합계,1500.5`)).toMatch(/3 rows, and a total that is left out.*total 1500.5,/s);
});
