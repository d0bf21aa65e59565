import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { checkSchema, escapeCell, readJsonLines, readLines, readYaml, unescapeCell } from "./index.ts";

function fileWith(content) {
  const file = join(tempFolder(), "input");
  writeFileSync(file, content);
  return file;
}

async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

const TEXT = '{"a":"é😀"}\n\n{"a":2}\n';

test.each([
  ["UTF-8", TEXT],
  ["a byte-order mark", `\ufeff${TEXT}`],
  ["CRLF", TEXT.replaceAll("\n", "\r\n")],
  ["CR", TEXT.replaceAll("\n", "\r")],
  ["no last line end", TEXT.trimEnd()],
  ["UTF-16LE", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16LE with no mark", Buffer.from(TEXT, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
])("JSON Lines with %s", async (_, content) => {
  expect(await all(readJsonLines(fileWith(content)))).toEqual([
    { line: 1, value: { a: "é😀" } },
    { line: 3, value: { a: 2 } },
  ]);
});

test("a CRLF that straddles two chunks is one line end", async () => {
  const lines = await all(readLines(fileWith(`${"x".repeat(2 ** 16 - 1)}\r\ny`)));
  expect(lines[1]).toEqual({ line: 2, text: "y" });
});

test("a line past the limit costs only itself", async () => {
  const lines = await all(readLines(fileWith(`a\n${"x".repeat(200_000)}\nb`), 10));
  expect(lines.map((entry) => entry.text ?? entry.fault)).toEqual([
    "a",
    "longer than the limit of 10 characters",
    "b",
  ]);
});

test("a YAML fault names the line, the key and the fix", async () => {
  const { value, complain } = await readYaml(fileWith("a: 1\nb:\n  rwos: 3\n"));
  const schema = z.strictObject({ a: z.int(), b: z.strictObject({ rows: z.int() }) });
  expect(() => checkSchema(schema, value, complain)).toThrow(
    /input:3: b\.rwos is not a known key\. Remove it, or use one of: rows\./,
  );
});

test.each([
  ["brackets", `a: ${"[".repeat(100_000)}`, /nested deeper/],
  ["dashes", "- ".repeat(100_000), /nested deeper/],
  ["size", `a: ${"x".repeat(2 ** 21)}`, /longer than the limit/],
  [
    "aliases",
    `a0: &a0 [x, x]\n${Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join("\n")}`,
    /alias/,
  ],
])("YAML past the limit of %s is refused", async (_, content, message) => {
  await expect(readYaml(fileWith(content))).rejects.toThrow(message);
});

test("YAML may share settings that share settings themselves", async () => {
  const uses = (alias) => Array(15).fill(alias).join(", ");
  const { value } = await readYaml(fileWith(`a: &a [1]\nb: [${uses("*a")}]\nc: &c [*a]\nd: [${uses("*c")}]`));
  expect(value.d).toEqual(Array(15).fill([[1]]));
});

test("an escaped cell is no formula, and reads back unchanged", () => {
  const cell = fc.string({ unit: fc.constantFrom("'", "=", "+", "-", "@", "\t", "\r", "a") });
  fc.assert(
    fc.property(cell, (text) => {
      expect(escapeCell(text)).not.toMatch(/^[=+\-@\t\r]/);
      expect(unescapeCell(escapeCell(text))).toBe(text);
    }),
    { seed: 1 },
  );
});

test.each([
  ["```yaml\na: 1\n```\n", ":1: not valid YAML. This line is a Markdown fence"],
  ["a:\u00a01\nb: 2\n", ":1: not valid YAML. This line holds a no-break space"],
])("what pasting leaves in YAML is named: %j", async (text, message) => {
  await expect(readYaml(fileWith(text))).rejects.toThrow(message);
});
