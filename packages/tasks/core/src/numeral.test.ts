import { expect, it } from "vitest";
import { parseNumeral, readNumeral } from "./numeral.ts";

it.each([
  ["83.00", "83"],
  ["−83", "-83"],
  ["+083", "83"],
  [".5", "1/2"],
  ["1,234,567.5", "2469135/2"],
  ["14{,}060", "14060"],
  ["14\\,060", "14060"],
  ["14,\\!060", "14060"],
  ["4.8e3", "4800"],
  ["4.8 \\times 10^{3}", "4800"],
  ["166 / 2", "83"],
  ["\\dfrac{3}{2}", "3/2"],
  ["\\frac12", "1/2"],
  ["1 1/3", "4/3"],
  ["1\\frac{1}{3}", "4/3"],
  ["1½", "3/2"],
  ["Eighty-three", "83"],
  ["seventeen", "17"],
  ["a hundred and five", "105"],
  ["fourteen thousand, sixty", "14060"],
  ["9007199254740993", "9007199254740993"],
])("reads %s as %s", (text, value) => {
  expect(String(parseNumeral(text))).toBe(value);
});

it.each(["", "1,2", "83,1660", "0,083", "8 3", "1/0", "1e999", "0x53", "--83", "1 3/2", "two three", "a"])(
  "refuses %j",
  (text) => expect(parseNumeral(text)).toBeUndefined(),
);

it("stops at the end of the number, and at the limit on digits", () => {
  expect(readNumeral("in 80min", 3)?.end).toBe(5);
  expect(readNumeral("9".repeat(300))?.end).toBe(300);
  expect(readNumeral("9".repeat(301))).toBeUndefined();
});
